import { startSandbox } from '@keelson/sandbox';
import { startKubelet } from '@keelson/sandbox/stand-ins/kubelet';
import { ocmHubCrds, startOcm } from '@keelson/sandbox/stand-ins/ocm';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { cactusCrds } from './manifests.fixture.ts';

const MANIFEST_LIMIT = 20_000;

/**
 * A real hub and NATS, with the work-distributor installed from its chart. OCM and the kubelet are
 * stand-ins, and each managed cluster is a set of namespaces on the hub's own API server.
 */
export function useWorld(values = {}) {
  const world = {};

  beforeAll(async () => {
    const clusters = { hub: { crds: [ocmHubCrds, cactusCrds] } };
    const sandbox = (world.sandbox = await startSandbox({ clusters, nats: true }));
    const hub = (world.hub = sandbox.clusters.hub);
    world.service = await hub.install({
      chart: 'helm/work-distributor',
      bundle: 'apps/work-distributor/dist/main.js',
      proxy: true,
      values: {
        manifestLimit: MANIFEST_LIMIT,
        removalGracePeriod: '1s',
        // A killed leader would keep its successor waiting for the Lease.
        leaderElection: { enabled: false },
        ...values,
      },
    });
    [world.ocm, world.kubelet] = await Promise.all([
      startOcm(hub, { manifestLimit: MANIFEST_LIMIT }),
      startKubelet(hub),
      hub.startControllers(),
    ]);
  });

  beforeEach(({ onTestFailed }) => onTestFailed(() => console.log(world.sandbox.logs())));
  afterAll(() => world.sandbox?.stop());
  return world;
}
