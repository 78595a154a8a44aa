import { AsyncLocalStorage } from 'node:async_hooks';
import { builtService } from '@keelson/sandbox';
import { startKubelet } from '@keelson/sandbox/stand-ins/kubelet';
import { allowAgent, ocmHubCrds, startOcm } from '@keelson/sandbox/stand-ins/ocm';
import { sharedSandbox, useSandbox } from '@keelson/testing/vitest';
import { aroundEach } from 'vitest';
import { Cactus, cactusCrds } from './manifests.fixture.ts';

const MANIFEST_LIMIT = 20_000;

const options = { clusters: { hub: { crds: [ocmHubCrds, cactusCrds] } }, nats: true };

/** The agents that the running test has started. Each real one is a process, and polls. */
const agentsOfTest = new AsyncLocalStorage();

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
  await allowAgent(hub, Cactus);
  const { join } = world.ocm;
  world.ocm.join = async (...args) => {
    const agent = await join(...args);
    agentsOfTest.getStore()?.push(agent);
    return agent;
  };
};

const useSharedWorld = sharedSandbox(options, setUp({}));

/**
 * A real hub and NATS, with the work-distributor installed from its chart, shared by every file that
 * calls this. Each managed cluster is a set of namespaces on the hub's own API server, and its agent
 * stops when the test that started it ends.
 */
export function useWorld() {
  aroundEach(async (runTest) => {
    const agents = [];
    await agentsOfTest.run(agents, runTest);
    await Promise.all(agents.map((agent) => agent.stop()));
  });
  return useSharedWorld();
}

/** The same for one file alone, with other values for the chart. */
export const useOwnWorld = (values = {}) => useSandbox(options, setUp(values));
