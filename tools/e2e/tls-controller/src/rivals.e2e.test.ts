import { Certificate } from '@keelson/api-cert-manager';
import { Gateway } from '@keelson/api-gateway';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { describe, expect, it } from 'vitest';
import {
  certificate,
  gateway,
  https,
  issuer,
  KUADRANT_LABELS,
  ownerReferenceTo,
  policy,
  using,
} from './objects.fixture.ts';
import { useWorld } from './world.fixture.ts';

const world = useWorld();

describe.concurrent('rivals', () => {
  it('gives two listener-level policies a listener each', async () => {
    const site = await world.site();
    await site.apply(
      gateway('gw', [https('a'), https('b')]),
      policy('pa', 'gw#a'),
      policy('pb', 'gw#b'),
    );
    await Promise.all([site.enforced('pa'), site.enforced('pb')]);
    await site.has('gw-a pa a-tls a.example.com', 'gw-b pb b-tls b.example.com');
  });

  it('gives a Gateway-level policy the listeners that have none, and judges it on those alone', async () => {
    const site = await world.site();
    await site.apply(policy('pa', 'gw#a'));
    await site.protect([https('a'), https('b')]);
    await site.enforced('pa');
    await site.has('gw-a pa a-tls a.example.com', 'gw-b p b-tls b.example.com');

    await site.settled('gw-a');
    world.certManager.hold(site.namespace);
    await site.apply(policy('pa', 'gw#a', { commonName: 'a.example.com' }));
    await site.unenforced('pa', 'RequestChanged');
    await site.enforced('p');
  });

  it('hands a Certificate to the policy that takes its listener, with no new issuance', async () => {
    const site = await world.site();
    await site.protect();
    const before = await site.get(Certificate, 'gw-web');
    const own = await site.apply(policy('own', 'gw#web'));
    const message = `TLSPolicy is overridden by [${site.namespace}/own]`;
    await site.shows('p', 'Enforced', { status: 'False', reason: 'Overridden', message });
    await site.has('gw-web own web-tls web.example.com');

    await site.delete(TLSPolicy, 'p');
    await world.cluster.patch(Certificate, site.ref('gw-web'), {
      metadata: { labels: { app: null, team: 'a' } },
    });
    const { metadata } = await world.cluster.waitFor(
      Certificate,
      site.ref('gw-web'),
      (each) => each.metadata.labels.app,
    );
    expect(metadata).toMatchObject({ uid: before.metadata.uid, generation: 1 });
    expect(metadata.labels).toEqual({ ...KUADRANT_LABELS, team: 'a' });
    expect(metadata.ownerReferences).toEqual([ownerReferenceTo(own)]);
    expect(site.issuances()).toEqual(['gw-web']);
  });

  it('falls back to the Gateway-level policy past one that is rejected or being deleted', async () => {
    const site = await world.site();
    await site.protect([https('a'), https('b')]);
    const held = policy('going', 'gw#a');
    await site.apply({ ...held, metadata: { name: 'going', finalizers: ['example.com/hold'] } });
    await site.apply(policy('broken', 'gw#b', { duration: '90d' }));
    await site.rejected('broken', 'Invalid');
    await site.has('gw-a going a-tls a.example.com', 'gw-b p b-tls b.example.com');

    await site.delete(TLSPolicy, 'going');
    await site.has('gw-a p a-tls a.example.com', 'gw-b p b-tls b.example.com');
    expect(site.issuances()).toHaveLength(2);
  });

  it("does not switch a listener to the Gateway's CA while its own issuer is missing", async () => {
    const site = await world.site();
    await site.apply(policy('own', 'gw#a', using('late')));
    await site.protect([https('a'), https('b')]);
    await site.has('gw-b p b-tls b.example.com');
    await site.apply(issuer('late'));
    await site.has('gw-a own a-tls a.example.com', 'gw-b p b-tls b.example.com');
  });

  it.each(['', '#web'])(
    'leaves a Secret with its holder when an older policy on gateway%s wants it',
    async (section) => {
      const site = await world.site();
      await site.apply(
        policy('older', `late${section}`),
        gateway('gw', [https('web')]),
        policy('p', `gw${section}`),
      );
      await site.enforced('p');
      await site.apply(gateway('late', [https('web', ['web-tls'], 'late.example.com')]));
      await site.unenforced('older', `secret web-tls is held by TLSPolicy ${site.namespace}/p`);
      await site.enforced('p');
      expect(site.writes()).toEqual(['create']);

      await site.delete(Gateway, 'gw');
      await site.enforced('older');
      await site.has('gw-web older web-tls late.example.com');
    },
  );

  it('makes one Certificate when many Gateways ask for one Secret at once', async () => {
    const site = await world.site();
    const names = [...'abcdef'];
    const objects = names.flatMap((name) => [gateway(name, [https('web')]), policy(name, name)]);
    await Promise.all(objects.map((object) => site.apply(object)));
    const [{ metadata }] = await world.cluster.until('one exists', async () => {
      const found = await site.certificates();
      return found.length > 0 && found;
    });
    const holder = metadata.ownerReferences[0].name;
    for (const name of names)
      await (name === holder ? site.enforced(name) : site.unenforced(name, 'is held by'));
    expect(site.writes()).toEqual(['create']);
  });

  it('lets the incumbent keep a name that two listeners spell alike, and shortens a long one', async () => {
    const site = await world.site();
    const long = 'g'.repeat(252);
    await site.apply(gateway('a-b', [https('c')]), policy('first', 'a-b'));
    await site.enforced('first');
    await site.apply(gateway('a', [https('b-c')]), policy('also', 'a'));
    await site.apply(gateway(long, [https('web')]), policy('long', long));
    await Promise.all([site.enforced('also'), site.enforced('long')]);
    await site.has(
      'a-b-c first c-tls c.example.com',
      expect.stringMatching(/^a-b-c-[0-9a-f]{10} also b-c-tls /),
      expect.stringMatching(/^g{242}-[0-9a-f]{10} long web-tls /),
    );
  });

  it("never touches other people's Certificates, and reports those that are in the way", async () => {
    const site = await world.site();
    await site.apply(
      certificate('gw-a', 'elsewhere'),
      certificate('labelled', 'labelled', { labels: KUADRANT_LABELS }),
      certificate('theirs', 'b-tls'),
    );
    await world.cluster.waitForCondition(Certificate, site.ref('theirs'), { type: 'Ready' });
    await site.apply(gateway('gw', [https('a'), https('b')]), policy('p', 'gw'));
    await site.unenforced('p', 'the name gw-a is taken by another certificate');
    await site.unenforced(
      'p',
      'secret b-tls is written by certificate theirs, which no TLSPolicy controls',
    );
    expect(site.writes()).toEqual([]);

    await site.delete(Certificate, 'theirs');
    await site.has(
      'gw-a - elsewhere theirs.example.com',
      'gw-b p b-tls b.example.com',
      'labelled - labelled theirs.example.com',
    );
  });
});
