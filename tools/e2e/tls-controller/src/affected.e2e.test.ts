import { Certificate } from '@keelson/api-cert-manager';
import { Gateway, GRPCRoute, HTTPRoute } from '@keelson/api-gateway';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { findCondition } from '@keelson/kube';
import { describe, expect, it } from 'vitest';
import { condition, gateway, http, https, policy, route } from './objects.fixture.ts';
import { useWorld } from './world.fixture.ts';

const world = useWorld();

const AFFECTED = 'kuadrant.io/TLSPolicyAffected';

const markIn = (holder) => findCondition(holder?.conditions, AFFECTED);
const listenerEntry = (name) => ({
  name,
  attachedRoutes: 2,
  conditions: [condition('Programmed')],
});

describe.concurrent('affected objects', () => {
  const listing = ({ namespace }, ...names) =>
    `Object affected by TLSPolicy [${names.map((name) => `${namespace}/${name}`).join(' ')}]`;

  it('marks a Gateway and its routes, until the policy is deleted', async () => {
    const { cluster } = world;
    const site = await world.site();
    await site.apply(route('r', 'gw'), route('r', 'gw', 'GRPCRoute'));
    await site.apply(gateway('gw', [http('plain')]), policy('p', 'gw'));

    const { status } = await cluster.waitFor(Gateway, site.ref('gw'), (each) =>
      markIn(each.status),
    );
    const mark = {
      status: 'True',
      reason: 'Accepted',
      message: listing(site, 'p'),
      observedGeneration: 1,
    };
    expect(markIn(status)).toMatchObject(mark);
    expect(status.listeners).toBeUndefined();
    for (const kind of [HTTPRoute, GRPCRoute]) {
      const marked = await cluster.waitFor(
        kind,
        site.ref('r'),
        (each) => each.status?.parents.length,
      );
      expect(marked.status.parents).toMatchObject([
        {
          controllerName: 'kuadrant.io/policy-controller',
          parentRef: { kind: 'Gateway', ...site.ref('gw') },
          conditions: [{ type: AFFECTED, ...mark }],
        },
      ]);
    }

    await site.delete(TLSPolicy, 'p');
    await cluster.waitFor(Gateway, site.ref('gw'), (each) => !markIn(each.status));
    for (const kind of [HTTPRoute, GRPCRoute]) {
      await cluster.waitFor(kind, site.ref('r'), (each) => each.status.parents.length === 0);
    }
  });

  it('marks only its own listener for a listener-level policy, and lists both levels there', async () => {
    const { cluster } = world;
    const site = await world.site();
    const marks = (...expected) =>
      cluster.waitFor(Gateway, site.ref('gw'), ({ status }) => {
        expect([status, ...status.listeners].map((each) => markIn(each)?.message)).toEqual(
          expected,
        );
        return true;
      });
    await site.apply(
      gateway('gw', [https('a'), http('b')]),
      route('r', 'gw#a'),
      policy('own', 'gw#a'),
    );
    await cluster.patchStatus(Gateway, site.ref('gw'), {
      listeners: ['a', 'b'].map(listenerEntry),
    });
    await marks(undefined, listing(site, 'own'), undefined);

    await site.apply(policy('p', 'gw'));
    const both = listing(site, 'p', 'own');
    await marks(listing(site, 'p'), both, listing(site, 'p'));
    await cluster.waitFor(
      HTTPRoute,
      site.ref('r'),
      ({ status }) => markIn(status?.parents[0])?.message === both,
    );
  });

  it('gives way to a controller that keeps replacing the status, and says so once', async () => {
    const { cluster } = world;
    const site = await world.site();
    // A stand-in for Traefik, which puts its own conditions in place of all that it finds.
    const theirs = { conditions: [condition('Accepted'), condition('Programmed')] };
    const rival = await cluster.react(
      'traefik',
      Gateway,
      (each) => markIn(each.status) && cluster.patchStatus(Gateway, each.metadata, theirs),
      { namespace: site.namespace },
    );
    await site.protect();
    const message = expect.stringContaining(
      'of Gateway gw of class example, so it is no longer set',
    );
    await site.shows('p', 'MarkContested', { status: 'True', reason: 'AnotherWriter', message });

    await site.apply(gateway('gw', [https('web'), https('api')]));
    await cluster.waitForCondition(Certificate, site.ref('gw-api'), { type: 'Ready' });
    await site.enforced('p');
    expect(site.writes('gateways')).toHaveLength(5);
    await site.recorded(message);

    rival.stop();
    await site.apply(gateway('gw', [https('web')], { gatewayClassName: 'polite' }));
    await cluster.waitFor(Gateway, site.ref('gw'), ({ status }) => markIn(status));
    await cluster.waitFor(TLSPolicy, site.ref('p'), ({ status }) => status.conditions.length === 2);
  });

  it("keeps the rest of a Gateway's status, and adds no ninth condition", async () => {
    const { cluster } = world;
    const site = await world.site();
    await site.apply(gateway('gw', [https('a')]));
    const theirs = {
      attachedListenerSets: 3,
      addresses: [{ type: 'IPAddress', value: '192.0.2.1' }],
      conditions: [...'ABCDEFGH'].map(condition),
    };
    await cluster.patchStatus(Gateway, site.ref('gw'), {
      ...theirs,
      listeners: [listenerEntry('a')],
    });
    await site.apply(policy('p', 'gw'));
    await site.enforced('p');

    const { status } = await cluster.waitFor(Gateway, site.ref('gw'), (each) =>
      markIn(each.status.listeners[0]),
    );
    expect(status).toMatchObject(theirs);
    expect(status.listeners[0]).toMatchObject({
      attachedRoutes: 2,
      conditions: [condition('Programmed'), {}],
    });
    await cluster.until('the write is answered', () => site.writes('gateways').length > 0);
    expect(site.writes('gateways')).toEqual(['patch gw']);
  });
});
