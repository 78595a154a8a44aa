import { ConfigMap } from '@keelson/api-core';
import { WorkBundle } from '@keelson/api-keelson';
import { around } from '@keelson/servers';
import { describe, expect, it } from 'vitest';
import { configMap, parts } from './manifests.fixture.ts';
import { messageOf, tenant } from './tenant.fixture.ts';
import { useOwnWorld } from './world.fixture.ts';

const world = useOwnWorld();

describe('the work-distributor', () => {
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
});
