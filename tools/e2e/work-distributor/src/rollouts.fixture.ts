import { Placement } from '@keelson/api-ocm';
import { it } from 'vitest';
import { configMap, oneAtATime, web } from './manifests.fixture.ts';
import { messageOf, statesOf, tenant } from './tenant.fixture.ts';

const CANARY = { labels: { ring: 'canary' } };
const app = (value) => [configMap('app', value)];

export function rolloutScenarios(world) {
  it('stops a bad revision at the first cluster, and lets a new one take over', async ({
    expect,
  }) => {
    const shop = await tenant(world, [{ feedbackLagMs: 1000 }, {}]);
    const [a, b] = shop.clusters;
    const good = await shop.install({ manifests: [web('v1')] });
    const versions = await shop.record();
    const written = b.writes().length;

    // For a second the agent says Applied and Available, with the healthy feedback of v1.
    await shop.change({
      manifests: [web('v2', 'CrashLoopBackOff')],
      rolloutStrategy: oneAtATime({ progressDeadline: '3s' }),
    });
    const stalled = await shop.stalled('RolloutFailed');
    expect(messageOf(stalled)).toMatch(
      new RegExp(`Failed on ${a.name}: .*deadline.*Deployment.*web`),
    );
    expect(stalled.status).toMatchObject({
      lastGoodRevision: good.status.revision,
      counts: { failed: 1, waiting: 1, ready: 0 },
      clusters: [{ revision: stalled.status.revision }, { revision: good.status.revision }],
    });
    const bad = versions.filter(({ status }) => status.revision === stalled.status.revision);
    expect([...new Set(bad.map(statesOf))]).toEqual(['Progressing Waiting', 'Failed Waiting']);
    expect(b.writes()).toHaveLength(written);

    const labels = { bundle_namespace: shop.namespace, bundle: 'shop' };
    const gauge = (name, more) =>
      world.service.metric(`keelson_work_distributor_bundle_${name}`, { ...labels, ...more });
    expect(await gauge('condition', { type: 'Stalled' })).toBe(1);
    expect(await gauge('condition', { type: 'Ready' })).toBe(0);
    expect(await gauge('clusters', { state: 'failed' })).toBe(1);
    expect(await world.service.unservedAlertMetrics()).toEqual([]);
    await world.hub.until('the stall is an Event', async () =>
      /Warning +RolloutFailed/.test(await world.hub.kubectl(['events', '-n', shop.namespace])),
    );

    await shop.upgrade({
      manifests: [web('v3')],
      rolloutStrategy: oneAtATime({ progressDeadline: 'None' }),
    });
    expect([await a.image(), await b.image()]).toEqual(['v3', 'v3']);
  });

  it('soaks each cluster from its own health before it starts the next', async ({ expect }) => {
    const shop = await tenant(world, [{}, {}]);
    await shop.install({ manifests: app('v1') });
    const rolloutStrategy = oneAtATime({ minSuccessTime: '1500ms' });
    const [a, b] = (await shop.upgrade({ manifests: app('v2'), rolloutStrategy })).status.clusters;
    expect(Date.parse(a.healthySince)).toBeGreaterThan(Date.parse(a.startedAt));
    expect(Date.parse(b.startedAt) - Date.parse(a.healthySince)).toBeGreaterThanOrEqual(1500);
  });

  it('goes back on the failed cluster first, without soaking again', async ({ expect }) => {
    const shop = await tenant(world, [{}, {}, {}]);
    const [a, b, c] = shop.clusters;
    await shop.install({ manifests: [web('v1')] });
    const written = c.writes().length;
    world.kubelet.steer({ namespace: b.at('web').namespace, image: 'v2' }, 'ImagePullBackOff');
    await shop.change({ manifests: [web('v2')], rolloutStrategy: oneAtATime() });
    await shop.until(
      (bundle) =>
        statesOf(bundle) === 'Ready Progressing Waiting' &&
        bundle.status.clusters[1].reason === 'NotReady',
    );

    const rolloutStrategy = oneAtATime({ minSuccessTime: '1h' });
    const { status } = await shop.upgrade({ manifests: [web('v1')], rolloutStrategy });
    const [rowA, rowB] = status.clusters;
    expect(Date.parse(rowA.startedAt)).toBeGreaterThanOrEqual(Date.parse(rowB.healthySince));
    expect([await a.image(), await b.image()]).toEqual(['v1', 'v1']);
    expect(c.writes()).toHaveLength(written);

    // A cluster that joins afterwards is not going back.
    await shop.join('d');
    await shop.states('Ready Ready Ready Soaking');
  });

  it('fails a silent agent at the deadline, within the budget, and waits again on a retry', async ({
    expect,
  }) => {
    const shop = await tenant(world, [{}, {}]);
    const [a] = shop.clusters;
    const release = a.agent.hold();
    const rolloutStrategy = oneAtATime({ progressDeadline: '1s', maxFailures: '50%' });
    await shop.create({ manifests: app('v1'), rolloutStrategy });
    const [first] = (await shop.states('Failed Ready')).status.clusters;
    expect(first.reason).toBe('ProgressDeadlineExceeded');
    await shop.stalled('RolloutFailed');

    await shop.annotate({ 'keelson.dev/retry': '1' });
    const { status } = await shop.until((bundle) => bundle.status.lastHandledRetry === '1');
    expect(Date.parse(status.clusters[0].startedAt)).toBeGreaterThan(Date.parse(first.startedAt));
    release();
    await shop.ready();
  });

  it("shows the agent's error for an object that cannot be applied", async ({ expect }) => {
    const shop = await tenant(world);
    const lost = { ...configMap('lost'), metadata: { name: 'lost', namespace: 'nowhere' } };
    await shop.create({ manifests: [lost], rolloutStrategy: { all: { progressDeadline: '1s' } } });
    await shop.says('not found');
    expect(messageOf(await shop.stalled('RolloutFailed'))).toMatch(
      /-a: .*ConfigMap.*lost.*not found/,
    );
  });

  it('changes no cluster while it is suspended', async ({ expect }) => {
    const shop = await tenant(world);
    const [a] = shop.clusters;
    await shop.install({ manifests: app('v1') });
    await shop.upgrade({ suspend: true });
    const written = a.writes().length;
    await shop.change({ manifests: app('v2') });
    expect(statesOf(await shop.reconciling('Suspended'))).toBe('Waiting');
    expect(a.writes()).toHaveLength(written);
    await shop.upgrade({ suspend: false });
    expect(await a.value('app')).toBe('v2');
  });

  it("takes a Placement's groups one at a time, and refuses a misspelt canary", async ({
    expect,
  }) => {
    const shop = await tenant(world, [{}, {}, {}, CANARY]);
    const groups = (groupName) => ({
      type: 'ProgressivePerGroup',
      progressivePerGroup: { mandatoryDecisionGroups: [{ groupName }] },
    });
    const targets = { placementRef: { name: 'prod' } };
    await shop.create({ manifests: app('v1'), targets, rolloutStrategy: groups('canery') });
    await shop.stalled('PlacementNotFound');
    await shop.place({ clustersPerDecisionGroup: 2 });
    expect(messageOf(await shop.stalled('MandatoryGroupEmpty'))).toContain('"canery"');
    expect(shop.clusters.flatMap((cluster) => cluster.writes())).toEqual([]);

    const [releaseA, , , releaseCanary] = shop.clusters.map(({ agent, name }) =>
      agent.hold(() => /[ad]$/.test(name)),
    );
    await shop.change({ rolloutStrategy: groups('canary') });
    await shop.states('Waiting Waiting Waiting Progressing');
    releaseCanary();
    await shop.states('Progressing Ready Waiting Ready');
    releaseA();
    await shop.ready();

    await world.hub.delete(Placement, { namespace: shop.namespace, name: 'prod' });
    expect(statesOf(await shop.stalled('PlacementNotFound'))).toBe('Ready Ready Ready Ready');
  });

  it('defers an offline cluster with its works intact, but waits for an offline canary', async ({
    expect,
  }) => {
    const shop = await tenant(world, [{}, {}, CANARY]);
    const [a, b, canary] = shop.clusters;
    await shop.install({
      manifests: app('v1'),
      targets: await shop.place(),
      rolloutStrategy: oneAtATime({ mandatoryDecisionGroups: [{ groupName: 'canary' }] }),
    });
    await Promise.all([a.agent.disconnect(), canary.agent.disconnect()]);
    const placement = { namespace: shop.namespace, name: 'prod' };
    await world.hub.waitFor(Placement, placement, (it) => it.status.numberOfSelectedClusters === 1);
    const written = a.writes().length;

    await shop.change({ manifests: app('v2') });
    const blocked = await shop.reconciling('MandatoryGroupBlocked');
    expect(statesOf(blocked)).toBe('Deferred Waiting Deferred');

    await canary.agent.reconnect();
    await shop.states('Deferred Ready Ready');
    const { status } = await shop.ready();
    expect(status.counts).toMatchObject({ total: 3, ready: 2, deferred: 1, removing: 0 });
    expect([await a.value('app'), await b.value('app')]).toEqual(['v1', 'v2']);
    expect(a.writes()).toHaveLength(written);

    await a.agent.reconnect();
    await shop.states('Ready Ready Ready');
    expect(await a.value('app')).toBe('v2');
    expect(a.writes().map(({ verb }) => verb)).not.toContain('delete');
  });
}
