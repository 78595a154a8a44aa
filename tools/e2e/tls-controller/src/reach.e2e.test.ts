import { Certificate } from '@keelson/api-cert-manager';
import { Namespace, Secret } from '@keelson/api-core';
import { Gateway, HTTPRoute, ListenerSet, ReferenceGrant } from '@keelson/api-gateway';
import { KeelsonTLSPolicy } from '@keelson/api-kuadrant';
import { findCondition } from '@keelson/kube';
import { describe, expect, it } from 'vitest';
import {
  gateway,
  grant,
  granteesIn,
  https,
  listenerSet,
  policy,
  routeFor,
  using,
} from './objects.fixture.ts';
import { useWorld } from './world.fixture.ts';

const world = useWorld();

const EVERYONE = using('everyone', 'ClusterIssuer');
const openGateway = gateway('gw', [https('web')], {
  allowedListeners: { namespaces: { from: 'All' } },
});
const label = ({ namespace }, labels) =>
  world.cluster.patch(Namespace, { name: namespace }, { metadata: { labels } });
const sites = () => Promise.all([world.site(KeelsonTLSPolicy), world.site(KeelsonTLSPolicy)]);

describe.concurrent('beyond the listeners of one Gateway', () => {
  it("serves a ListenerSet from the set's own policy, while its Gateway allows it", async () => {
    const [platform, tenant] = await sites();
    await platform.apply(gateway('gw', [https('web')]));
    await tenant.apply(listenerSet('set', 'gw', platform.namespace), policy('p', 'set#extra'));
    await tenant.rejected('p', 'TargetNotFound', expect.stringContaining('spec.allowedListeners'));

    await platform.apply(openGateway);
    await tenant.enforced('p');
    await tenant.has('set-extra p extra-tls extra.example.com');
    expect(await tenant.gate()).toMatchObject({ passed: true });
    await tenant.apply(policy('p', 'set'));
    await world.cluster.waitFor(ListenerSet, tenant.ref('set'), ({ status }) =>
      findCondition(status?.conditions, 'keelson.dev/TLSPolicyAffected'),
    );

    await platform.apply(gateway('gw', [https('web')]));
    await tenant.has();
    expect(tenant.issuances()).toEqual(['set-extra']);
  });

  it("lets a Gateway's policy cover a tenant's set only where its owner has chosen that", async () => {
    const [platform, tenant] = await sites();
    await tenant.apply(listenerSet('set', 'gw', platform.namespace));
    await platform.apply(openGateway, policy('p', 'gw', EVERYONE));
    await platform.unenforced('p', `${tenant.namespace}/set is skipped`, 'ListenerSkipped');
    expect(await platform.gate()).toMatchObject({ passed: false, reason: 'ListenerSkipped' });

    const listenerSets = { from: 'Selector', selector: { matchLabels: { trusted: 'yes' } } };
    await platform.apply(policy('p', 'gw', { ...EVERYONE, listenerSets }));
    await platform.enforced('p');
    expect(tenant.writes()).toEqual([]);

    await label(tenant, { trusted: 'yes' });
    await world.cluster.waitForCondition(Certificate, tenant.ref('set-extra'), { type: 'Ready' });
    expect(await platform.gate()).toMatchObject({ passed: true });
    await label(tenant, { trusted: null });
    await tenant.has();
  });

  it('fills a Secret in another namespace only while that grants it to the policy too', async () => {
    const [site, vault] = [await world.site(), await world.site()];
    const [toRead, toWrite] = granteesIn(site.namespace);
    const listeners = [https('web', [{ namespace: vault.namespace, name: 'tls' }])];
    await vault.apply(grant('read', toRead));
    await site.apply(gateway('gw', listeners), policy('p', 'gw', EVERYONE));
    const lacking = `needs a ReferenceGrant to it from TLSPolicy.kuadrant.io in ${site.namespace}`;
    await site.unenforced('p', lacking, 'ListenerSkipped');
    expect(vault.writes()).toEqual([]);

    await vault.apply(grant('write', toWrite));
    await site.enforced('p');
    const { metadata } = await vault.get(Certificate, 'gw-web');
    expect(metadata.ownerReferences).toBeUndefined();
    expect(metadata.annotations).toEqual({
      'keelson.dev/tls-policy': `kuadrant.io/${site.namespace}/p`,
    });
    expect(await site.gate()).toMatchObject({ passed: true });

    await vault.delete(ReferenceGrant, 'write');
    expect(await site.gate()).toMatchObject({ passed: false, reason: 'ListenerSkipped' });
    await site.unenforced('p', lacking, 'ListenerSkipped');
    await vault.has();
    expect(await vault.get(Secret, 'tls')).toBeDefined();
  });

  it('names a listener without a hostname after its attached routes, in batches', async () => {
    const [site, stranger] = await sites();
    const routeHostnames = { allowedDomains: ['shop.example.com'] };
    await stranger.apply(routeFor('intruder.shop.example.com', site.namespace));
    await site.apply(routeFor('a.shop.example.com'), routeFor('bank.example.com'));
    await site.protect([{ ...https('any'), hostname: undefined }], { routeHostnames });
    await site.has('gw-any p any-tls a.shop.example.com');
    const message = expect.stringContaining('outside allowedDomains: bank.example.com');
    await site.shows('p', 'Enforced', { status: 'True', message });

    await site.apply(routeFor('b.shop.example.com'), routeFor('c.shop.example.com'));
    await site.delete(HTTPRoute, 'a.shop.example.com');
    await site.unenforced('p', 'to add b.shop.example.com, c.shop.example.com');
    expect(await site.gate()).toMatchObject({ passed: false });

    await site.apply(policy('p', 'gw', { routeHostnames: { ...routeHostnames, maxDelay: '3s' } }));
    await site.has('gw-any p any-tls b.shop.example.com,c.shop.example.com');
    await site.enforced('p');
    expect(site.issuances()).toEqual(['gw-any', 'gw-any']);
    await site.delete(Gateway, 'gw');
  });
});
