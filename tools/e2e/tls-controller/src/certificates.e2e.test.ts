import { Certificate } from '@keelson/api-cert-manager';
import { Gateway } from '@keelson/api-gateway';
import { KeelsonTLSPolicy, TLSPolicy } from '@keelson/api-kuadrant';
import { describe, expect, it } from 'vitest';
import {
  gateway,
  http,
  https,
  KUADRANT_LABELS,
  listenerSet,
  ownerReferenceTo,
  policy,
} from './objects.fixture.ts';
import { ISSUES, useWorld } from './world.fixture.ts';

const world = useWorld();

describe.concurrent('Certificates', () => {
  it('makes no Certificate for an HTTP listener, and one once it is switched to HTTPS', async () => {
    const site = await world.site();
    await site.apply(gateway('test-gateway', [http('test-listener')]), policy('p', 'test-gateway'));
    const owner = await site.shows('p', 'Enforced', { reason: 'NoTLSListener' });
    await site.has();

    await site.apply(gateway('test-gateway', [https('test-listener', ['tls'], '*.example.com')]));
    await site.has('test-gateway-test-listener p tls *.example.com');
    const { metadata, spec } = await site.get(Certificate, 'test-gateway-test-listener');
    expect(metadata.labels).toEqual(KUADRANT_LABELS);
    expect(metadata.annotations).toBeUndefined();
    expect(metadata.ownerReferences).toEqual([ownerReferenceTo(owner)]);
    expect(spec).toEqual({
      dnsNames: ['*.example.com'],
      secretName: 'tls',
      issuerRef: { kind: 'Issuer', name: 'ca' },
      usages: ['digital signature', 'key encipherment'],
    });
  });

  it.each([1, 3])(
    'makes one Certificate each for %i listeners with their own Secrets',
    async (count) => {
      const site = await world.site();
      const hosts = ['a.example.com', 'b.example.com', 'c.example.com'].slice(0, count);
      await site.protect(hosts.map((host) => https(host, [`${host}-tls`], host)));
      await site.has(...hosts.map((host) => `gw-${host} p ${host}-tls ${host}`));
    },
  );

  it('makes one Certificate for listeners that share a Secret, named after the first', async () => {
    const site = await world.site();
    const otherPort = { ...https('again', ['shared'], 'z.example.com'), port: 8443 };
    await site.protect([https('z', ['shared']), https('b', ['shared']), otherPort, https('c')]);
    await site.has('gw-c p c-tls c.example.com', 'gw-z p shared z.example.com,b.example.com');
  });

  it('makes a Certificate for each Secret of a listener, and leaves the first alone', async () => {
    const site = await world.site();
    await site.protect();
    await site.apply(gateway('gw', [https('web', ['second', 'web-tls'])]));
    await site.has(
      'gw-web p web-tls web.example.com',
      expect.stringMatching(/^gw-web-[0-9a-f]{10} p second web.example.com$/),
    );
    expect(site.writes()).not.toContain('update gw-web');
  });

  it('passes every optional field on to the Certificate', async () => {
    const site = await world.site();
    const verbatim = {
      commonName: 'web.example.com',
      usages: ['server auth'],
      revisionHistoryLimit: 3,
      privateKey: { algorithm: 'ECDSA', size: 384, encoding: 'PKCS8', rotationPolicy: 'Always' },
    };
    await site.protect([https('web')], { ...verbatim, duration: '2160h', renewBefore: '90m' });
    const { spec } = await site.get(Certificate, 'gw-web');
    expect(spec).toMatchObject({ ...verbatim, duration: '2160h0m0s', renewBefore: '1h30m0s' });

    // cert-manager replaces a key with one of another sort only if it may rotate keys.
    const privateKey = { rotationPolicy: 'Always' };
    await site.protect([https('web')], { privateKey });
    const { spec: later } = await site.get(Certificate, 'gw-web');
    expect([later.privateKey, later.commonName]).toEqual([privateKey, undefined]);
  });

  it.each([
    [TLSPolicy, 'p'],
    [Gateway, 'gw'],
  ])(
    "deletes only a removed listener's Certificate, and all of them with the $kind",
    async (kind, name) => {
      const site = await world.site();
      await site.protect([https('a'), https('b'), https('c')]);
      await site.apply(gateway('gw', [https('a'), https('c')]));
      await site.has('gw-a p a-tls a.example.com', 'gw-c p c-tls c.example.com');
      await site.delete(kind, name);
      await site.has();
      expect(site.issuances()).toHaveLength(3);
    },
  );

  it('follows a policy to another Gateway, and then to a missing one', async () => {
    const site = await world.site();
    await site.protect();
    await site.apply(gateway('other', [https('api')]), policy('p', 'other'));
    await site.has('other-api p api-tls api.example.com');
    await site.apply(policy('p', 'missing'));
    await site.has();
  });

  it('makes a deleted Certificate again, which costs no issuance', async () => {
    const site = await world.site();
    await site.protect();
    await site.delete(Certificate, 'gw-web');
    await world.cluster.waitForCondition(Certificate, site.ref('gw-web'), { type: 'Ready' });
    expect(site.issuances()).toEqual(['gw-web']);
  });

  it('leaves the Certificates of a policy that is deleted with --cascade=orphan', async () => {
    const site = await world.site();
    await site.protect();
    await world.cluster.kubectl([
      '-n',
      site.namespace,
      'delete',
      'tlspolicy.kuadrant.io',
      'p',
      '--cascade=orphan',
    ]);
    await site.has('gw-web - web-tls web.example.com');
  });

  it('skips what it cannot serve, saying so in the status and in Events', async () => {
    const site = await world.site(KeelsonTLSPolicy);
    const refs = [
      { name: 'far', namespace: 'other' },
      { name: 'odd', kind: 'ConfigMap' },
      'web-tls',
    ];
    const listeners = [https('web', refs), { ...https('any'), hostname: undefined }];
    const allowedListeners = { namespaces: { from: 'Same' } };
    await site.apply(
      gateway('gw', listeners, { allowedListeners }),
      policy('p', 'gw'),
      listenerSet('set', 'gw'),
    );

    const notes = [
      'listener any is skipped: it has no hostname (give it one, or set spec.routeHostnames)',
      'certificateRef odd of listener web is skipped: it is not a Secret',
      `certificateRef far of listener web is skipped: it is in another namespace, other, which needs a ReferenceGrant to it from Gateway.gateway.networking.k8s.io in ${site.namespace} and from TLSPolicy.keelson.dev in ${site.namespace}`,
      `ListenerSet ${site.namespace}/set is skipped: give it a policy, or say in spec.listenerSets whether this one covers it`,
    ];
    const message = ISSUES + notes.join('; ');
    await site.shows('p', 'Enforced', { status: 'False', reason: 'ListenerSkipped', message });
    await site.has('gw-web p web-tls web.example.com');
    await site.recorded(...notes.map((note) => `Skipped ${note}`).sort());
    const table = await world.cluster.kubectl([
      '-n',
      site.namespace,
      'get',
      'tlspolicy.keelson.dev',
    ]);
    expect(table).toMatch(/^p +True +False +Gateway +gw +ca +ListenerSkipped /m);
  });
});
