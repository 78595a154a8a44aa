import { WorkBundle } from '@keelson/api-keelson';
import { CallError, checkGate, checkUpgrade, runPipeline } from '@keelson/bus';
import { connectPeer, statesIn } from '@keelson/testing';
import { describe, expect, it } from 'vitest';
import { configMap, oneAtATime } from './manifests.fixture.ts';
import { messageOf, statesOf, tenant } from './tenant.fixture.ts';
import { useWorld } from './world.fixture.ts';

const app = (value) => [configMap('app', value)];
const GITLAB = { kind: 'GitLab', namespace: 'gitlab', name: 'gitlab' };

/** The test itself plays the service at the other end of real NATS. */
async function serve({ hub }, clusterName, method, handler) {
  const peer = await connectPeer(hub, clusterName);
  peer.serve(method, handler);
}

/** Answers preflight calls as `runs` says. A new key is a new run. */
async function servePipelines(world, shop) {
  const cluster = `${shop.namespace}-private`;
  const runs = [];
  await serve(world, cluster, runPipeline, async ({ key, spec, started }, { namespace }) => {
    const known = runs.find((run) => run.key === key);
    const run = known ?? { key, spec, namespace, name: `run-${runs.length}`, phase: 'Running' };
    if (!known) runs.push(run);
    run.started = started;
    return { message: '', results: {}, ...run };
  });
  const pipeline = {
    pipelineRef: { resolver: 'cluster', params: [{ name: 'name', value: 'ok' }] },
  };
  return { runs, preflight: { cluster, request: { pipeline, params: { token: 'hush' } } } };
}

const world = useWorld();

describe.concurrent('a WorkBundle', () => {
  it('changes no cluster until its preflight has passed, once for each revision', async ({
    expect,
  }) => {
    const shop = await tenant(world);
    const [a] = shop.clusters;
    const { runs, preflight } = await servePipelines(world, shop);
    await shop.create({ manifests: app('v1'), preflight });
    const { status } = await shop.reconciling('PreflightRunning');
    expect(runs).toMatchObject([{ namespace: shop.namespace }]);
    expect(runs[0].spec.params).toEqual({
      token: 'hush',
      'keelson-bundle': `${shop.namespace}/shop`,
      'keelson-revision': status.revision,
    });

    Object.assign(runs[0], { phase: 'Failed', message: 'the image is not signed' });
    expect(messageOf(await shop.stalled('PreflightFailed'))).toContain('the image is not signed');
    await shop.annotate({ 'keelson.dev/retry': '1' });
    await shop.says('run-1');
    await world.hub.until('it says that the run has started', () => runs[1].started);
    runs[1].phase = 'Vanished';
    await shop.says('deleted before its end');
    expect(a.writes()).toEqual([]);

    await shop.annotate({ 'keelson.dev/retry': '2' });
    await shop.says('run-2');
    runs[2].phase = 'Succeeded';
    const [revision] = (await shop.ready()).status.revisions;
    expect(revision.preflight).toMatchObject({ outcome: 'Succeeded', request: 'run-2' });

    await shop.change({ manifests: app('v2') });
    await shop.says('run-3');
    runs[3].phase = 'Succeeded';
    await shop.ready();
    await shop.upgrade({ manifests: app('v1') });
    expect([runs.length, await a.value('app')]).toEqual([4, 'v1']);
  });

  it('says so when nobody runs its preflight, or it is refused', async ({ expect }) => {
    const shop = await tenant(world);
    const { preflight } = await servePipelines(world, shop);
    const cluster = `${shop.namespace}-strict`;
    await shop.create({ manifests: app('v1'), preflight: { ...preflight, cluster } });
    expect(messageOf(await shop.reconciling('PreflightUnreachable'))).toContain(cluster);
    await serve(world, cluster, runPipeline, async () => {
      throw new CallError('Refused', 'hub is not in --accept-calls-from');
    });
    expect(messageOf(await shop.stalled('PreflightRefused'))).toContain('--accept-calls-from');
    expect(shop.clusters[0].writes()).toEqual([]);
  });

  it('moves on only when every gate says yes to the new revision', async ({ expect }) => {
    const shop = await tenant(world, [{}, {}]);
    const [a, b] = shop.clusters;
    const healthy = new Set(['v1']);
    const asked = [];
    for (const cluster of shop.clusters) {
      await serve(world, cluster.name, checkGate.TLSPolicy, async () => ({ passed: true }));
      await serve(world, cluster.name, checkGate.GitLab, async ({ name }, { namespace }) => {
        const running = await cluster.value('app');
        asked.push(`${namespace}/${name} on ${cluster.name.at(-1)} at ${running}`);
        return { passed: healthy.has(running), reason: 'GitalyDown', message: 'Gitaly fails' };
      });
    }
    const readinessGates = [{ ...GITLAB, kind: 'TLSPolicy' }, GITLAB];
    await shop.install({ manifests: app('v1'), readinessGates, rolloutStrategy: oneAtATime() });

    asked.length = 0;
    await shop.change({ manifests: app('v2') });
    const waiting = await shop.says(`${a.name}: Waiting for GitLab gitlab/gitlab: GitalyDown`);
    expect([statesOf(waiting), await b.value('app')]).toEqual(['Progressing Waiting', 'v1']);
    healthy.add('v2');
    await shop.ready();
    expect([...new Set(asked)]).toEqual(['gitlab/gitlab on a at v2', 'gitlab/gitlab on b at v2']);

    // Going back skips the soak, and never a gate.
    healthy.delete('v1');
    await shop.change({ manifests: app('v1') });
    expect(statesOf(await shop.says('GitalyDown'))).toBe('Progressing Waiting');
  });

  it('tells the bus how it stands, and nothing that a pipeline said', async ({ expect }) => {
    const shop = await tenant(world);
    const states = await statesIn(world.hub, shop.namespace);
    const heard = (test) => world.hub.until('the state is on the bus', () => states.findLast(test));

    const { runs, preflight } = await servePipelines(world, shop);
    await shop.create({ manifests: app('v1'), preflight });
    await shop.says('run-0');
    Object.assign(runs[0], { phase: 'Failed', message: 'bad token hush' });
    await heard(({ health, reason }) => health === 'Failing' && reason === 'PreflightFailed');
    const { status } = await shop.upgrade({ preflight: null });
    expect(await heard(({ health }) => health === 'Ready')).toMatchObject({
      cluster: 'hub',
      kind: 'WorkBundle',
      service: 'work-distributor',
      details: { revision: status.revision, clusters: '1/1' },
    });
    await world.hub.delete(WorkBundle, shop.ref);
    await heard(({ deleted }) => deleted);
    expect(JSON.stringify(states)).not.toContain('hush');
  });

  it('starts on no cluster whose GitLab may not be upgraded', async ({ expect }) => {
    const shop = await tenant(world, [{}, {}]);
    const [a, b] = shop.clusters;
    await shop.install({ manifests: app('17.11.0') });
    for (const cluster of shop.clusters) {
      await serve(world, cluster.name, checkUpgrade, async ({ version }) =>
        cluster === a && version === '18.5.0'
          ? { allowed: false, reason: 'RequiredStopSkipped', message: 'Go to 18.2 first' }
          : { allowed: true, reason: 'UpgradeAllowed', message: '' },
      );
    }
    const release = (version) => ({
      manifests: app(version),
      upgradeChecks: [{ ...GITLAB, version }],
    });

    await shop.change(release('18.5.0'));
    await shop.states('Held Ready');
    expect(messageOf(await shop.stalled('ClusterHeld'))).toContain('Go to 18.2 first');
    expect([await a.value('app'), await b.value('app')]).toEqual(['17.11.0', '18.5.0']);
    await shop.upgrade(release('18.2.0'));
    expect(await a.value('app')).toBe('18.2.0');
  });
});

describe('the work-distributor', () => {
  it('goes on without NATS, and holds only what depends on it', async () => {
    const [plain, gated, checked] = await Promise.all([
      tenant(world),
      tenant(world),
      tenant(world),
    ]);
    const { runs, preflight } = await servePipelines(world, checked);
    const manifests = [configMap('app')];
    await checked.create({ manifests, preflight });
    await checked.reconciling('PreflightRunning');

    await world.sandbox.nats.kill();
    await gated.create({ manifests, readinessGates: [GITLAB] });
    await plain.install({ manifests });
    expect(messageOf(await checked.reconciling('PreflightUnreachable'))).toContain('NATS');
    expect(messageOf(await gated.says('Cannot ask about GitLab'))).toContain('NATS');

    await world.sandbox.nats.restart({ wipe: true });
    runs[0].phase = 'Succeeded';
    await checked.ready();
    expect(runs).toHaveLength(1);
  });
});
