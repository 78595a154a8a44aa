import { builtService } from '@keelson/sandbox';
import { startKubelet } from '@keelson/sandbox/stand-ins/kubelet';
import { ocmHubCrds, startOcm } from '@keelson/sandbox/stand-ins/ocm';
import { sharedSandbox, useSandbox } from '@keelson/sandbox/testing';
import { cactusCrds } from './manifests.fixture.ts';

const MANIFEST_LIMIT = 20_000;

const options = { clusters: { hub: { crds: [ocmHubCrds, cactusCrds] } }, nats: true };

const setUp = (values) => async (world) => {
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
};

/**
 * A real hub and NATS, with the work-distributor installed from its chart, shared by every file that
 * calls this. Each managed cluster is a set of namespaces on the hub's own API server.
 */
export const useWorld = sharedSandbox(options, setUp({}));

/** The same for one file alone, with other values for the chart. */
export const useOwnWorld = (values = {}) => useSandbox(options, setUp(values));
