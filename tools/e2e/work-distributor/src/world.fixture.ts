import { builtService } from '@keelson/sandbox';
import { startKubelet } from '@keelson/sandbox/stand-ins/kubelet';
import { ocmHubCrds, startOcm } from '@keelson/sandbox/stand-ins/ocm';
import { useSandbox } from '@keelson/sandbox/testing';
import { cactusCrds } from './manifests.fixture.ts';

const MANIFEST_LIMIT = 20_000;

/**
 * A real hub and NATS, with the work-distributor installed from its chart. OCM and the kubelet are
 * stand-ins, and each managed cluster is a set of namespaces on the hub's own API server.
 */
export function useWorld(values = {}) {
  const clusters = { hub: { crds: [ocmHubCrds, cactusCrds] } };
  return useSandbox({ clusters, nats: true }, async (world) => {
    const { hub } = world;
    world.service = await hub.install({
      ...builtService('work-distributor'),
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
}
