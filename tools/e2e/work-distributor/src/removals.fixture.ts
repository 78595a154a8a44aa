import { ConfigMap, Namespace } from '@keelson/api-core';
import { WorkBundle } from '@keelson/api-keelson';
import { ManagedCluster } from '@keelson/api-ocm';
import { it } from 'vitest';
import { Claim, claim, configMap, namespace } from './manifests.fixture.ts';
import { messageOf, statesOf, tenant } from './tenant.fixture.ts';

const CONFIRM = 'keelson.dev/confirm-removal';
const selecting = (env) => ({ targets: { clusterSelector: { matchLabels: { env } } } });
const deletions = (clusters) =>
  clusters.flatMap((cluster) => cluster.writes()).filter(({ verb }) => verb === 'delete');

/** Waits until a pass has run after the grace period would have ended. */
async function outlastGracePeriod({ hub }, shop, { status }) {
  const deselectedMs = Date.parse(status.clusters.find((row) => row.deselectedAt).deselectedAt);
  await hub.until('the grace period is over', () => Date.now() > deselectedMs + 1100);
  await shop.annotate({ 'reconcile.keelson.dev/requestedAt': 'later' });
  return shop.until((bundle) => bundle.status.lastHandledReconcileAt === 'later');
}

export function removalScenarios(world) {
  it('removes nothing, and installs nothing, for a typo in the selector', async ({ expect }) => {
    const shop = await tenant(world, [{}, {}, { labels: { env: 'prod2' } }]);
    const [a, , stranger] = shop.clusters;
    await shop.install({ manifests: [configMap('app')] });
    const { uid } = (await a.get(ConfigMap, 'app')).metadata;
    const written = shop.clusters.flatMap((cluster) => cluster.writes()).length;

    await shop.change(selecting('prdo'));
    const stalled = await shop.stalled('RemovalNeedsConfirmation');
    expect(messageOf(stalled)).toContain(`${CONFIRM}=${stalled.metadata.generation}`);
    await shop.annotate({ [CONFIRM]: String(stalled.metadata.generation - 1) });
    expect(statesOf(await outlastGracePeriod(world, shop, stalled))).toBe('Deselected Deselected');
    await shop.change({ targets: { ...selecting('prod2').targets, maxRemovals: 10 } });
    await shop.states('Deselected Deselected Waiting');

    await shop.upgrade(selecting('prod'));
    expect(shop.clusters.flatMap((cluster) => cluster.writes())).toHaveLength(written);
    expect((await a.get(ConfigMap, 'app')).metadata.uid).toBe(uid);
    expect(await stranger.works()).toEqual([]);
  });

  it('lets one cluster go by itself, and more only on a confirmation that is then spent', async ({
    expect,
  }) => {
    const shop = await tenant(world, [{}, {}, {}, {}]);
    const [a, b, c, d] = shop.clusters;
    await shop.install({ manifests: [configMap('app')] });
    // The first to go is still on an older revision.
    await shop.change({ manifests: [configMap('app', 'v2')], suspend: true });
    await a.label({ env: 'retired' });
    await shop.states('Deselected Waiting Waiting Waiting');
    await shop.change({ suspend: false });
    await shop.states('Ready Ready Ready');
    expect([await a.works(), await a.value('app')]).toEqual([[], undefined]);

    await shop.upgrade({ targets: { maxRemovals: 0 } });
    await Promise.all([b, c].map((cluster) => cluster.label({ env: 'retired' })));
    const { metadata } = await shop.states('Deselected Deselected Ready');
    await shop.stalled('RemovalNeedsConfirmation');
    await shop.annotate({ [CONFIRM]: String(metadata.generation) });
    expect((await shop.states('Ready')).metadata.annotations).toBeUndefined();

    await d.label({ env: 'retired' });
    await shop.stalled('RemovalNeedsConfirmation');
    expect(await d.value('app')).toBe('v2');
  });

  it('takes nothing from an unreachable cluster, until it is back or is deleted', async ({
    expect,
  }) => {
    const shop = await tenant(world, [{}, {}, {}]);
    const [back, dead] = shop.clusters;
    await shop.install({ manifests: [configMap('app')] });
    await shop.upgrade({ targets: { maxRemovals: 2 } });
    for (const cluster of [back, dead]) {
      await cluster.agent.disconnect();
      await cluster.label({ env: 'retired' });
    }
    const { status } = await shop.states('Deselected Deselected Ready');
    expect(status.clusters[0].reason).toBe('ClusterUnavailable');
    await shop.ready();

    await back.agent.reconnect();
    await shop.states('Deselected Ready');
    expect([await back.works(), deletions([dead])]).toEqual([[], []]);
    await world.hub.delete(ManagedCluster, { name: dead.name });
    await shop.states('Ready');
    expect(deletions([dead])).toHaveLength(1);
  });

  it('gives no new work to a ManagedCluster that is being deleted', async ({ expect }) => {
    const shop = await tenant(world, [{}, {}]);
    const [a, b] = shop.clusters;
    await shop.install({ manifests: [configMap('app')] });
    const written = a.writes().length;
    const finalizers = ['example.com/detaching'];
    await world.hub.patch(ManagedCluster, { name: a.name }, { metadata: { finalizers } });
    await world.hub.delete(ManagedCluster, { name: a.name });
    await shop.states('Deselected Ready');
    await shop.upgrade({ manifests: [configMap('app', 'v2')] });
    expect(await b.value('app')).toBe('v2');
    expect(a.writes()).toHaveLength(written);
  });

  it('keeps what holds data when it leaves the bundle, or the bundle is deleted', async ({
    expect,
  }) => {
    const { hub } = world;
    const shop = await tenant(world);
    const [a] = shop.clusters;
    const kept = configMap('kept', 'v1', { 'helm.sh/resource-policy': 'keep' });
    const staying = [namespace('shop'), kept, configMap('app')];
    const scratch = claim('scratch', { 'keelson.dev/keep': 'false' });
    await shop.install({ manifests: [...staying, claim('data'), scratch, configMap('old')] });
    await shop.upgrade({ manifests: staying });
    await hub.waitForDeletion(ConfigMap, a.at('old'));
    const isGoing = async (kind, ref) => {
      const object = await hub.get(kind, ref);
      return !object || object.metadata.deletionTimestamp !== undefined;
    };
    await hub.until('the scratch claim goes', () => isGoing(Claim, a.at('scratch')));
    // No controller runs here that would release it.
    await hub.patch(Claim, a.at('scratch'), { metadata: { finalizers: null } });

    const release = a.agent.hold();
    await shop.change({ suspend: true });
    await hub.delete(WorkBundle, shop.ref);
    expect(messageOf(await shop.reconciling('Deleting'))).toContain(a.name);
    release();
    await hub.waitForDeletion(WorkBundle, shop.ref);
    expect([await a.works(), await a.value('app')]).toEqual([[], undefined]);
    expect(await isGoing(ConfigMap, a.at('kept'))).toBe(false);
    expect(await isGoing(Claim, a.at('data'))).toBe(false);
    expect(await isGoing(Namespace, { name: a.agent.namespaceOf('shop') })).toBe(false);
  });

  it('orphans an object even while the cluster refuses its update', async ({ expect }) => {
    const shop = await tenant(world);
    const [a] = shop.clusters;
    await shop.install({ manifests: [{ ...configMap('app'), immutable: true }] });
    await shop.change({ manifests: [{ ...configMap('app', 'v2'), immutable: true }] });
    await shop.stalled('RolloutFailed');
    await shop.change({ deleteOption: { propagationPolicy: 'Orphan' } });
    await world.hub.delete(WorkBundle, shop.ref);
    await world.hub.waitForDeletion(WorkBundle, shop.ref);
    expect([await a.works(), await a.value('app')]).toEqual([[], 'v1']);
  });

  it('honours a deleteOption that is set just before the deletion', async ({ expect }) => {
    const shop = await tenant(world);
    const [a] = shop.clusters;
    await shop.install({ manifests: [configMap('app')] });
    await shop.change({ suspend: true, deleteOption: { propagationPolicy: 'Orphan' } });
    await world.hub.delete(WorkBundle, shop.ref);
    await world.hub.waitForDeletion(WorkBundle, shop.ref);
    expect([await a.works(), await a.value('app')]).toEqual([[], 'v1']);
    expect(await world.service.metrics()).not.toContain(`"${shop.namespace}"`);
  });
}
