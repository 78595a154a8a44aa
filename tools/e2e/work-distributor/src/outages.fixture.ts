import { ConfigMap } from '@keelson/api-core';
import { WorkBundle } from '@keelson/api-keelson';
import { around, failAfterApplying, refuse } from '@keelson/servers';
import { expect, it, onTestFinished } from 'vitest';
import { GITLAB, servePipelines } from './bus.fixture.ts';
import { configMap, hook, oneAtATime, parts, web } from './manifests.fixture.ts';
import { messageOf, tenant } from './tenant.fixture.ts';

/** These stop the operator, its watches or NATS, so each runs alone. */
export function outageScenarios(world) {
  it('writes nothing after a restart, and resumes a rollout where it was', async () => {
    const { hub, service } = world;
    const [settled, midway] = await Promise.all([tenant(world), tenant(world, [{}, {}])]);
    await midway.create({
      manifests: [configMap('app')],
      rolloutStrategy: oneAtATime({ minSuccessTime: '1h' }),
    });
    await settled.install({
      manifests: [...parts(9000, 9000), web('v1'), hook('first', 'pre-install')],
      deleteOption: {},
      manifestConfigs: [
        {
          resourceIdentifier: { resource: 'configmaps', namespace: '*', name: 'part-*' },
          updateStrategy: { type: 'ServerSideApply', serverSideApply: {} },
        },
      ],
    });
    const before = await midway.states('Soaking Waiting');

    await service.stop();
    const written = service.proxy.writes.length;
    await service.start();
    const bundles = (await hub.list(WorkBundle)).length;
    await hub.until('every bundle has had a pass', async () => {
      const passes = await service.metric('controller_runtime_reconcile_total');
      const left = ['workqueue_depth', 'controller_runtime_active_workers'];
      const busy = await Promise.all(left.map((name) => service.metric(name)));
      return passes >= bundles && busy.every((count) => count === 0);
    });
    expect(service.proxy.writes.slice(written)).toEqual([]);
    expect((await midway.states('Soaking Waiting')).status).toEqual(before.status);
    await midway.upgrade({ rolloutStrategy: oneAtATime({ minSuccessTime: '0' }) });
  });

  it('keeps the UID of an object that changes work, though killed after every write', async () => {
    const { hub, service } = world;
    const shop = await tenant(world);
    const [a] = shop.clusters;
    const uids = async () =>
      (await hub.list(ConfigMap, { namespace: a.at('').namespace })).map((it) => it.metadata.uid);
    await shop.install({ manifests: parts(7000, 7000) });
    expect(await a.works()).toHaveLength(1);
    const before = await uids();

    const restarts = [];
    const after = async () => {
      await service.kill();
      restarts.push(service.start({ waitUntilReady: false }));
      await restarts.at(-1);
    };
    const isWrite = ({ namespace, verb }) => namespace === a.name && verb !== 'get';
    const killer = service.proxy.inject(around({ after }), isWrite, Infinity);
    await shop.change({ manifests: parts(12_000, 12_000) });
    await expect
      .poll(async () => (await hub.get(WorkBundle, shop.ref)).status, { timeout: 60_000 })
      .toMatchObject({ observedGeneration: 2, progress: '1/1' });
    killer.remove();

    expect(restarts.length).toBeGreaterThanOrEqual(3);
    expect(await a.works()).toHaveLength(2);
    expect(await uids()).toEqual(before);
    expect([await a.value('part-0'), await a.value('part-1')]).toEqual(
      Array(2).fill('x'.repeat(12_000)),
    );
  });

  it('plans nothing anew until its watch has shown the works that it created', async () => {
    const { hub, service } = world;
    const shop = await tenant(world);
    const [a] = shop.clusters;
    const waits = () =>
      service.metric('keelson_step_duration_seconds_count', {
        step: 'ensureWorksAreLabelled',
        outcome: 'requeue',
      });
    const verbs = () =>
      service.proxy.writes.filter(({ namespace }) => namespace === a.name).map(({ verb }) => verb);
    const release = service.proxy.watches.hold({ resource: 'manifestworks' });
    onTestFinished(release);
    await shop.create({ manifests: parts(100) });
    await hub.until('the work is created', () => a.writes().length > 0);
    await shop.change({ manifests: parts(200) });
    const before = await waits();
    await hub.until('more passes have waited', async () => (await waits()) > before + 1);
    expect(verbs()).toEqual(['create']);

    release();
    await shop.ready();
    expect(await a.value('part-0')).toHaveLength(200);
  });

  it('overwrites no work that it created without knowing, and has yet to see', async () => {
    const { hub, service } = world;
    const shop = await tenant(world);
    const [a] = shop.clusters;
    const uid = async () => (await hub.get(ConfigMap, a.at('part-0')))?.metadata.uid;
    const release = service.proxy.watches.hold({ resource: 'manifestworks' });
    onTestFinished(release);
    service.proxy.inject(failAfterApplying(), { verb: 'create', namespace: a.name });
    // Every later create is refused too, so that no answer tells of the work before the change.
    const refusal = service.proxy.inject(
      refuse(500),
      { verb: 'create', namespace: a.name },
      Infinity,
    );
    await shop.create({ manifests: parts(100) });
    const before = await hub.until('the object is applied', uid);

    // Packed from nothing, the first work would now hold a new object, and a second one this.
    await shop.change({ manifests: [configMap('first', 'x'.repeat(12_000)), ...parts(12_000)] });
    refusal.remove();
    const patches = () => a.writes().filter(({ verb }) => verb === 'patch');
    const isHeld = async () =>
      messageOf(await hub.get(WorkBundle, shop.ref)).includes('has changed');
    await hub.until('the work is found', async () => patches().length > 0 || (await isHeld()));
    expect(patches()).toEqual([]);

    release();
    await shop.ready();
    expect(await uid()).toBe(before);
  });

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

  it('holds every bundle to an allowed executor', async () => {
    const { hub, service } = world;
    const shop = await tenant(world);
    const [a] = shop.clusters;
    await service.upgrade({ allowedExecutors: ['default/deployer'] });
    const executor = (name) => ({
      subject: { type: 'ServiceAccount', serviceAccount: { namespace: 'default', name } },
    });
    await shop.create({ manifests: [configMap('app')] });
    expect(messageOf(await shop.stalled('ExecutorNotAllowed'))).toContain('default/deployer');
    await shop.change({ executor: executor('admin') });
    await shop.stalled('ExecutorNotAllowed');
    expect(a.writes()).toEqual([]);

    const grant = [
      '--clusterrole=cluster-admin',
      `--serviceaccount=${a.at('').namespace}:deployer`,
    ];
    await hub.kubectl(['create', 'clusterrolebinding', 'deployer', ...grant]);
    await shop.upgrade({ executor: executor('deployer') });
    expect((await a.works())[0].spec.executor).toEqual(executor('deployer'));
  });

  it('has listed and watched no ConfigMap or Secret but labelled ones', async () => {
    const reads = (await world.service.requests()).filter(
      ({ verb, resource }) => verb !== 'get' && ['configmaps', 'secrets'].includes(resource),
    );
    const selectors = reads.map(({ uri }) =>
      new URLSearchParams(uri.split('?')[1]).get('labelSelector'),
    );
    expect([...new Set(selectors)]).toEqual(['keelson.dev/source=true']);
  });
}
