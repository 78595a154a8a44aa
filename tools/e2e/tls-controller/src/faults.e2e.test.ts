import { Certificate } from '@keelson/api-cert-manager';
import { Lease } from '@keelson/api-core';
import { Gateway } from '@keelson/api-gateway';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { refuse } from '@keelson/servers';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  gateway,
  grant,
  granteesIn,
  https,
  kuadrantCertificate,
  policy,
  route,
  using,
} from './objects.fixture.ts';
import { idle, useWorld } from './world.fixture.ts';

const world = useWorld();

describe.concurrent('refused writes', () => {
  it('shows why a Certificate cannot be written, and never stops trying', async () => {
    const site = await world.site();
    const match = { verb: 'create', resource: 'certificates', namespace: site.namespace };
    const rule = world.service.proxy.inject(refuse(403), match, Infinity);
    await site.apply(gateway('gw', [https('web')]), policy('p', 'gw'));
    await site.unenforced(
      'p',
      'certificate gw-web could not be written: injected by the fault proxy',
    );
    await world.cluster.until('it has tried seven times', () => rule.hits >= 7);
    expect(site.writes('tlspolicies').length).toBeLessThanOrEqual(3);
    rule.remove();
    await site.enforced('p');
  });

  it.each(['certificates', 'tlspolicies', 'gateways'])(
    'quietly tries again after a conflict on %s',
    async (resource) => {
      const site = await world.site();
      await site.protect();
      const isEdit = (request) =>
        request.namespace === site.namespace &&
        request.resource === resource &&
        ['update', 'patch'].includes(request.verb);
      const rule = world.service.proxy.inject(refuse(409), isEdit, 2);
      // A quick issuance would leave the policy's status as it is, with no write to refuse.
      const issue = world.certManager.hold(site.namespace);
      await site.apply(gateway('gw', [https('web', ['web-tls'], 'new.example.com')]));
      await site.has('gw-web p web-tls new.example.com');
      await world.cluster.waitFor(Gateway, site.ref('gw'), ({ status }) =>
        status.conditions.some(
          ({ type, observedGeneration }) =>
            type === 'kuadrant.io/TLSPolicyAffected' && observedGeneration === 2,
        ),
      );
      await site.unenforced('p', 'not ready');
      expect(rule.hits).toBe(2);
      issue();
      await site.enforced('p');
      const sent = world.service.proxy.writes.filter(
        ({ namespace }) => namespace === site.namespace,
      );
      expect(JSON.stringify(sent.map(({ body }) => body))).not.toContain('could not be written');
    },
  );

  it('stops mending a Certificate that another writer keeps changing back, and says so', async () => {
    const { cluster } = world;
    const site = await world.site();
    await site.protect();
    const theirs = { spec: { revisionHistoryLimit: 7 } };
    const rival = await cluster.react(
      'rival',
      Certificate,
      ({ metadata, spec }) =>
        !spec.revisionHistoryLimit && cluster.patch(Certificate, metadata, theirs),
      { namespace: site.namespace },
    );
    await site.unenforced(
      'p',
      'gw-web could not be written: another writer keeps undoing our change',
    );
    rival.stop();
    expect(site.writes()).toEqual(['create', ...Array(4).fill('update gw-web')]);
    await site.delete(Gateway, 'gw');
  });

  it('goes on past a failed delete, and tries that one again', async () => {
    const site = await world.site();
    await site.protect([https('a'), https('b'), https('c')]);
    const rule = world.service.proxy.inject(
      refuse(500),
      { verb: 'delete', ...site.ref('gw-a') },
      Infinity,
    );
    await site.apply(gateway('gw', [https('c'), https('d')]));
    await site.has(
      'gw-a p a-tls a.example.com',
      'gw-c p c-tls c.example.com',
      'gw-d p d-tls d.example.com',
    );
    await site.enforced('p');
    rule.remove();
    await site.has('gw-c p c-tls c.example.com', 'gw-d p d-tls d.example.com');
  });
});

// These stop the controller or its watches, so they cannot run beside others.
describe('interruptions', () => {
  const writesDuring = async (action) => {
    const { writes } = world.service.proxy;
    const before = writes.length;
    await action();
    return world.service.proxy.writes.slice(before).filter(({ resource }) => resource !== 'leases');
  };

  it('deletes nothing while a lagging watch hides the Gateway that a policy has moved to', async () => {
    const { proxy } = world.service;
    const site = await world.site();
    await site.protect();
    const release = proxy.watches.hold({ resource: 'gateways' });
    onTestFinished(release);
    await site.apply(gateway('next', [https('web')]), policy('p', 'next'));
    const checks = () =>
      proxy.requests.filter(({ verb, name }) => verb === 'get' && name === 'next');
    await world.cluster.until('the controller has looked twice', () => checks().length >= 2);
    release();
    await site.enforced('p');
    expect(site.writes()).toEqual(['create']);
  });

  it('makes no Certificate again for a deleted policy that a lagging watch still shows', async () => {
    const { proxy } = world.service;
    const site = await world.site();
    await site.protect();
    await idle(world);
    const release = proxy.watches.hold({ resource: 'tlspolicies' });
    onTestFinished(release);
    await site.delete(TLSPolicy, 'p');
    await site.delete(Certificate, 'gw-web');
    const checks = () =>
      proxy.requests.filter(
        ({ verb, resource, namespace }) =>
          verb === 'get' && resource === 'tlspolicies' && namespace === site.namespace,
      );
    await world.cluster.until('the controller has looked twice', () => checks().length >= 2);
    expect(site.writes()).toEqual(['create']);
  });

  it('deletes nothing while a lagging watch hides the policy that has taken a Secret over', async () => {
    const { proxy } = world.service;
    const site = await world.site();
    await site.protect();
    await idle(world);
    const release = proxy.watches.hold({ resource: 'tlspolicies' });
    onTestFinished(release);
    await site.apply(gateway('next', [https('web')]), policy('heir', 'next'));
    await site.delete(Gateway, 'gw');
    const checks = () =>
      proxy.requests.filter(
        ({ verb, namespace }) => verb === 'list' && namespace === site.namespace,
      );
    await world.cluster.until('the controller has looked twice', () => checks().length >= 4);
    release();
    await site.enforced('heir');
    expect(site.writes()).toEqual(['create', 'update gw-web']);
    expect(site.issuances()).toEqual(['gw-web']);
  });

  it.each(['gateways', 'tlspolicies'])(
    'deletes nothing while %s cannot be listed',
    async (resource) => {
      const { service, cluster } = world;
      const site = await world.site();
      await site.protect();
      const rule = service.proxy.inject(refuse(500), { verb: 'list', resource }, Infinity);
      service.proxy.watches.expire({ resource });
      await cluster.until('a relist has failed', () => rule.hits >= 1);
      await cluster.until(
        'the gate cannot tell',
        async () => (await site.gate()).reason === 'NotObserved',
      );
      await site.delete(Certificate, 'gw-web');
      await site.has('gw-web p web-tls web.example.com');
      await site.enforced('p');

      await service.stop();
      const writes = await writesDuring(async () => {
        const failures = rule.hits + 2;
        await service.start({ waitUntilReady: false });
        await cluster.until('the first list has failed twice', () => rule.hits >= failures);
      });
      rule.remove();
      expect(writes).toEqual([]);
      await service.replica.ready();
      await idle(world);
      expect(site.writes()).toEqual(['create', 'create']);
    },
  );

  it("takes over Kuadrant's Certificates: the healthy with no write, rivals with one issuance", async () => {
    const { cluster, service } = world;
    const [healthy, shared, contested] = await Promise.all([
      world.site(),
      world.site(),
      world.site(),
    ]);
    await service.stop();
    const releases = new Map();
    const seed = async (site, name, listeners, spec, certificateSpec) => {
      const owner = await site.apply(gateway(name, listeners), policy(name, name, spec));
      for (const listener of listeners.toReversed()) {
        const { metadata } = await site.apply(
          kuadrantCertificate(owner, name, listener, certificateSpec),
        );
        const isRival = releases.has(site);
        await cluster.waitForCondition(Certificate, metadata, {
          type: 'Ready',
          status: isRival ? 'False' : 'True',
        });
        // cert-manager 1.12 would let a second Certificate overwrite the Secret.
        if (site !== healthy) releases.set(site, world.certManager.hold(site.namespace));
      }
    };
    await seed(
      healthy,
      'gw',
      [https('a'), https('b')],
      { duration: '2160h' },
      { duration: '2160h0m0s' },
    );
    await seed(shared, 'gw', [https('a', ['tls']), https('b', ['tls'])]);
    await seed(contested, 'z', [https('a', ['tls'])]);
    await seed(contested, 'gw', [https('b', ['tls'])]);
    await service.start();
    await shared.has('gw-b gw tls a.example.com,b.example.com');
    await contested.has('z-a z tls a.example.com');
    for (const release of releases.values()) release();

    await Promise.all([healthy.enforced('gw'), shared.enforced('gw'), contested.enforced('z')]);
    await contested.unenforced('gw', `held by TLSPolicy ${contested.namespace}/z`);
    expect(healthy.writes()).toEqual([]);
    expect(shared.issuances()).toEqual(['gw-b', 'gw-b']);
    expect(contested.issuances()).toEqual(['z-a']);
  });

  it('collects a Certificate in another namespace whose policy went while the controller was dead', async () => {
    const { cluster, service } = world;
    const [site, vault] = [await world.site(), await world.site()];
    await vault.apply(grant('shop', ...granteesIn(site.namespace)));
    const listeners = [https('web', [{ namespace: vault.namespace, name: 'tls' }])];
    await site.protect(listeners, using('everyone', 'ClusterIssuer'));
    await service.kill();
    await site.delete(TLSPolicy, 'p');
    await cluster.waitForDeletion(TLSPolicy, site.ref('p'));
    await vault.has('gw-web - tls web.example.com');
    // Spares the wait for the dead leader's Lease to run out.
    await cluster.delete(Lease, { namespace: 'keelson-system', name: 'f139389e.kuadrant.io' });
    await service.start();
    await vault.has();
    await cluster.until('the deletion is answered', () => vault.writes().length > 1);
    expect(vault.writes()).toEqual(['create', 'delete gw-web']);
  });

  it('writes nothing at all after a restart, not even an Event', async () => {
    const site = await world.site();
    await site.apply(route('r', 'gw'));
    await site.apply(
      gateway('gw', [https('web'), { ...https('any'), hostname: undefined }]),
      policy('p', 'gw'),
    );
    const message = expect.stringMatching(/routeHostnames\)$/);
    await site.shows('p', 'Enforced', { reason: 'ListenerSkipped', message });
    await idle(world);
    await world.service.stop();
    const writes = await writesDuring(async () => {
      await world.service.start();
      await idle(world);
      await world.service.stop();
    });
    await world.service.start();
    expect(writes).toEqual([]);
  });
});
