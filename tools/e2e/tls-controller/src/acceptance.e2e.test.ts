import { Certificate, Issuer } from '@keelson/api-cert-manager';
import { Gateway } from '@keelson/api-gateway';
import { KeelsonTLSPolicy, TLSPolicy } from '@keelson/api-kuadrant';
import { describe, expect, it } from 'vitest';
import { gateway, http, https, issuer, policy, using } from './objects.fixture.ts';
import { ISSUES, useWorld } from './world.fixture.ts';

const world = useWorld();

describe.concurrent('acceptance', () => {
  it('waits for a missing Gateway, and then for a missing listener', async () => {
    const site = await world.site();
    await site.apply(policy('p', 'gw'), policy('q', 'gw#api'));
    await site.rejected('p', 'TargetNotFound', 'TLSPolicy target gw was not found');

    await site.apply(gateway('gw', [https('web')]));
    const { status } = await site.enforced('p');
    const common = { status: 'True', lastTransitionTime: expect.any(String) };
    expect(status.conditions).toEqual([
      { ...common, type: 'Accepted', reason: 'Accepted', message: 'TLSPolicy has been accepted' },
      {
        ...common,
        type: 'Enforced',
        reason: 'Enforced',
        message: 'TLSPolicy has been successfully enforced',
      },
    ]);
    await site.rejected('q', 'TargetNotFound', 'TLSPolicy target gw was not found');
  });

  it('rejects a policy with an unknown issuer, and goes to work when that arrives', async () => {
    const site = await world.site();
    await site.apply(gateway('gw', [https('web')]), policy('p', 'gw', using('late')));
    await site.rejected(
      'p',
      'Invalid',
      `TLSPolicy target is invalid: unable to find issuer: there is no Issuer ${site.namespace}/late`,
    );
    await site.has();
    await site.apply(issuer('late'));
    await site.enforced('p');
    await site.has('gw-web p web-tls web.example.com');
  });

  it.each([
    { kind: 'Issuer', name: 'ca' },
    { kind: 'ClusterIssuer', name: 'everyone' },
    { name: 'ca' },
  ])('enforces a policy with the issuer %j, once it has a TLS listener', async (issuerRef) => {
    const site = await world.site();
    await site.apply(gateway('gw', [http('plain')]), policy('p', 'gw', { issuerRef }));
    await site.unenforced('p', 'nothing to issue', 'NoTLSListener');
    await site.apply(gateway('gw', [https('web')]));
    await world.cluster.waitForCondition(Certificate, site.ref('gw-web'), { type: 'Ready' });
    expect((await site.get(Certificate, 'gw-web')).spec.issuerRef).toEqual(issuerRef);
    await site.enforced('p');
  });

  it("takes an external issuer's own kind, and waits for it to sign", async () => {
    const site = await world.site(KeelsonTLSPolicy);
    const issuerRef = { group: 'pca.example.com', kind: 'PCAClusterIssuer', name: 'unseen' };
    await site.apply(gateway('gw', [https('web')]), policy('p', 'gw', { issuerRef }));
    await site.unenforced('p', `${ISSUES}certificate gw-web is not ready: DoesNotExist`);
    expect((await site.get(Certificate, 'gw-web')).spec.issuerRef).toEqual(issuerRef);
    await site.delete(Gateway, 'gw');
  });

  it('accepts an issuer that is not ready, and is not enforced by it', async () => {
    const site = await world.site();
    await site.apply(issuer('ca', 'Issuer', { ca: { secretName: 'missing' } }));
    await site.apply(gateway('gw', [https('web')]), policy('p', 'gw'));
    await site.unenforced('p', `${ISSUES}Issuer not ready: ${site.namespace}/ca (ErrGetKeyPair)`);
  });

  it('keeps the Certificates while their issuer is missing and their listeners exist', async () => {
    const site = await world.site();
    await site.protect([https('a'), https('b')]);
    await site.delete(Issuer, 'ca');
    await site.rejected('p', 'Invalid');
    await site.apply(gateway('gw', [https('a')]));
    await site.has('gw-a p a-tls a.example.com');
    await site.apply(issuer('ca'));
    await site.enforced('p');
    expect(site.writes()).toEqual(['create', 'create', 'delete gw-b']);
  });

  it('names a field that cert-manager would refuse, and keeps the Certificates', async () => {
    const site = await world.site();
    await site.protect();
    await site.apply(policy('p', 'gw', { duration: '90d' }));
    await site.rejected(
      'p',
      'Invalid',
      expect.stringContaining('spec.duration must be a duration in h, m or s'),
    );
    await site.protect();
    expect(site.writes()).toEqual(['create']);
  });

  it('puts a second policy on one target in conflict, for as long as the first exists', async () => {
    const site = await world.site();
    await site.protect();
    await site.apply(policy('second', 'gw'));
    await site.rejected(
      'second',
      'Conflicted',
      `TLSPolicy is conflicted by ${site.namespace}/p: conflicting policy`,
    );

    const statusWrites = () =>
      site.writes('tlspolicies').filter((write) => write === 'patch second');
    await site.apply(gateway('gw', [https('web'), https('api')]));
    await world.cluster.waitForCondition(Certificate, site.ref('gw-api'), { type: 'Ready' });
    await site.enforced('p');
    expect(statusWrites()).toHaveLength(1);

    await site.delete(TLSPolicy, 'p');
    await site.enforced('second');
    await site.has(
      'gw-api second api-tls api.example.com',
      'gw-web second web-tls web.example.com',
    );
  });

  it('settles rivals from the same second by name', async () => {
    const site = await world.site();
    await world.cluster.until('two policies are made in one second', async () => {
      await Promise.all(['a', 'z'].map((name) => site.delete(TLSPolicy, name)));
      const pair = await Promise.all(['z', 'a'].map((name) => site.apply(policy(name, 'gw'))));
      return pair[0].metadata.creationTimestamp === pair[1].metadata.creationTimestamp;
    });
    await site.apply(gateway('gw', [https('web')]));
    await site.enforced('a');
    await site.rejected('z', 'Conflicted');
  });

  it('lists every Certificate that it waits for, in order', async () => {
    const site = await world.site();
    world.certManager.hold(site.namespace);
    await site.apply(gateway('gw', [https('c'), https('a'), https('b')]), policy('p', 'gw'));
    const waits = ['a', 'b', 'c'].map(
      (name) =>
        `certificate gw-${name} is not ready: DoesNotExist - Issuing certificate as Secret does not exist`,
    );
    await site.unenforced('p', ISSUES + waits.join('; '));
  });

  it('is not enforced while a Certificate waits to be issued for its new spec', async () => {
    const site = await world.site();
    await site.protect();
    await site.settled('gw-web');
    const release = world.certManager.hold(site.namespace);
    await site.apply(policy('p', 'gw', { commonName: 'web.example.com' }));
    await site.unenforced('p', 'certificate gw-web is not ready: RequestChanged - ');
    const claims = world.service.proxy.writes
      .filter(
        ({ namespace, resource }) => namespace === site.namespace && resource === 'tlspolicies',
      )
      .map(({ body }) => JSON.stringify(body));
    const sinceEdit = claims.slice(
      claims.findIndex((body) => /observedGeneration\\?":2/.test(body)),
    );
    expect(sinceEdit[0]).toMatch(/not (ready|up to date)/);
    expect(sinceEdit.join()).not.toContain('successfully enforced');
    release();
    await site.enforced('p');
  });
});

describe.concurrent.each([TLSPolicy, KeelsonTLSPolicy])(
  'the CRD of $apiVersion',
  ({ apiVersion }) => {
    const { targetRef } = policy('p', 'gw').spec;

    it.each([
      [{ targetRef: { ...targetRef, group: 'example.com' } }, 'Invalid targetRef.group.'],
      [{ targetRef: { ...targetRef, kind: 'HTTPRoute' } }, 'Invalid targetRef.kind.'],
      [using('ca', 'Vault'), 'Invalid issuerRef.kind.'],
      [using('ca', ''), 'Invalid issuerRef.kind.'],
    ])('refuses a policy with %j', async (spec, message) => {
      const refused = {
        ...policy('p', 'gw', spec),
        apiVersion,
        metadata: { namespace: 'default', name: 'p' },
      };
      await expect(world.cluster.create(refused)).rejects.toThrow(message);
    });
  },
);
