import { ConfigMap } from '@keelson/api-core';
import { Job } from '@keelson/api-workloads';
import { smallCrd } from '@keelson/sandbox';
import { allowAgent } from '@keelson/sandbox/stand-ins/ocm';
import { describe, it } from 'vitest';
import { Cactus, configMap, hook, job, namespace, web, workload } from './manifests.fixture.ts';
import { messageOf, tenant } from './tenant.fixture.ts';
import { useWorld } from './world.fixture.ts';

/** The name of every Job that is created on a cluster from now on. */
async function recordJobs({ hub }, cluster) {
  const names = [];
  const path = `/apis/batch/v1/namespaces/${cluster.at('').namespace}/jobs`;
  const note = ({ type, object }) => type === 'ADDED' && names.push(object.metadata.name);
  hub.onStop(await hub.plane.api.watch(path, note));
  return names;
}

const world = useWorld();

describe.concurrent("a bundle's workloads", () => {
  it('waits for each kind that has built-in health, and names the one that is not well', async ({
    expect,
  }) => {
    const shop = await tenant(world);
    const { namespace: there } = shop.clusters[0].at('');
    const hold = (app) => world.kubelet.steer({ namespace: there, labels: { app } }, 'Unready');
    const [releaseDb, releaseAgent] = [hold('db'), hold('agent')];
    const database = workload('StatefulSet', 'db', 'v1');
    await shop.create({ manifests: [database] });
    await shop.until((bundle) => /StatefulSet.*db/.test(messageOf(bundle)));
    releaseDb();
    await shop.ready();
    await shop.change({ manifests: [database, workload('DaemonSet', 'agent', 'v1')] });
    await shop.until((bundle) => /DaemonSet.*agent/.test(messageOf(bundle)));
    releaseAgent();
    await shop.ready();

    hold('db');
    const { status } = await shop.reconciling('Degraded');
    expect(status.clusters[0]).toMatchObject({ state: 'Progressing', passed: true });
  });

  it('installs a CRD and a Namespace together with what needs them', async ({ expect }) => {
    const shop = await tenant(world);
    const Gadget = {
      apiVersion: 'example.com/v1',
      kind: 'Gadget',
      plural: 'gadgets',
      namespaced: true,
    };
    await allowAgent(world.hub, Gadget);
    const gadget = { apiVersion: 'example.com/v1', kind: 'Gadget', metadata: { name: 'one' } };
    await shop.install({
      defaultNamespace: 'new',
      manifests: [gadget, hook('first', 'pre-install'), smallCrd(Gadget), namespace('new')],
    });
    expect(await world.hub.get(Gadget, shop.clusters[0].at('one', 'new'))).toBeDefined();
  });

  it('judges another kind by the condition that healthChecks names', async ({ expect }) => {
    const { hub } = world;
    const shop = await tenant(world);
    const ref = shop.clusters[0].at('saguaro');
    const { apiVersion, kind } = Cactus;
    const cactus = (size) => [{ apiVersion, kind, metadata: { name: 'saguaro' }, spec: { size } }];
    const report = (status, observedGeneration) =>
      hub.patchStatus(Cactus, ref, {
        observedGeneration,
        conditions: [
          { type: 'Watered', status, reason: 'Dry', message: 'no rain', observedGeneration },
        ],
      });
    await shop.create({
      manifests: cactus(1),
      healthChecks: [{ apiVersion, kind, condition: 'Watered' }],
    });
    await hub.waitFor(Cactus, ref);
    await report('False', 1);
    expect(messageOf(await shop.says('no rain'))).toMatch(/Cactus.*saguaro/);
    await report('True', 1);
    await shop.ready();

    // The condition is still True, and speaks of the old spec.
    const versions = await shop.record();
    await shop.change({ manifests: cactus(2) });
    await hub.waitFor(Cactus, ref, ({ spec }) => spec.size === 2);
    await report('False', 2);
    await shop.says('no rain');
    const states = versions.filter(({ status }) => status.observedGeneration === 2);
    expect(states.map(({ status }) => status.progress)).not.toContain('1/1');
  });

  it('runs hooks by event and weight around the rest, once for each revision', async ({
    expect,
  }) => {
    const shop = await tenant(world);
    const [a] = shop.clusters;
    const jobs = await recordJobs(world, a);
    const hooks = [
      hook('after', 'post-install,post-upgrade'),
      hook('secrets', 'pre-install,pre-upgrade', 5),
      hook('check', 'pre-upgrade', -10),
      hook('smoke', 'test'),
    ];
    const { status } = await shop.install({ manifests: [...hooks, configMap('app')] });
    expect(jobs).toEqual(['secrets', 'after']);
    expect(status.skippedHooks).toEqual([expect.stringContaining('smoke')]);

    const match = { namespace: a.at('').namespace, labels: { app: 'check' } };
    const finish = world.kubelet.steer(match, 'Unready');
    await shop.change({ manifests: [...hooks, configMap('app', 'v2')] });
    await world.hub.waitFor(Job, a.at('check'), (it) => it.status.active);
    await shop.says('check');
    expect([jobs.slice(2), await a.value('app')]).toEqual([['check'], 'v1']);
    finish();
    await shop.ready();
    expect([jobs.slice(2), await a.value('app')]).toEqual([['check', 'secrets', 'after'], 'v2']);
  });

  it('changes nothing else after a hook has failed, and runs only that hook again on a retry', async ({
    expect,
  }) => {
    const shop = await tenant(world);
    const [a] = shop.clusters;
    const jobs = await recordJobs(world, a);
    const hooks = [hook('backup', 'pre-upgrade', 1), hook('check', 'pre-upgrade', 2)];
    await shop.install({ manifests: [...hooks, configMap('app')] });

    const match = { namespace: a.at('').namespace, labels: { app: 'check' } };
    const mend = world.kubelet.steer(match, 'Failed');
    await shop.change({ manifests: [...hooks, configMap('app', 'v2')] });
    expect(messageOf(await shop.stalled('RolloutFailed'))).toMatch(/Job.*check/);
    expect([jobs, await a.value('app')]).toEqual([['backup', 'check'], 'v1']);

    mend();
    await shop.annotate({ 'keelson.dev/retry': 'again' });
    await shop.ready();
    expect([jobs, await a.value('app')]).toEqual([['backup', 'check', 'check'], 'v2']);
  });

  it('replaces a Job that changes, and runs a finished one again only on a retry after failure', async ({
    expect,
  }) => {
    const { hub } = world;
    const shop = await tenant(world);
    const [a] = shop.clusters;
    const jobs = await recordJobs(world, a);
    const release = (image, value) => ({
      manifests: [
        job('migrate', image, { ttlSecondsAfterFinished: 0 }),
        configMap('app', value),
        web('v1'),
      ],
    });
    await shop.install(release('v1', 'v1'));
    await hub.delete(Job, a.at('migrate'));
    await hub.delete(ConfigMap, a.at('app'));
    await a.agent.resync();
    await hub.waitFor(ConfigMap, a.at('app'));
    await shop.upgrade(release('v1', 'v2'));
    expect([jobs, await a.value('app')]).toEqual([['migrate'], 'v2']);

    const mend = world.kubelet.steer({ namespace: a.at('').namespace, image: 'v2' }, 'Failed');
    await shop.change(release('v2', 'v2'));
    expect(messageOf(await shop.stalled('RolloutFailed'))).toMatch(/Job.*migrate/);
    mend();
    await shop.annotate({ 'keelson.dev/retry': 'again' });
    await shop.ready();
    expect(jobs).toEqual(['migrate', 'migrate', 'migrate']);
  });
});
