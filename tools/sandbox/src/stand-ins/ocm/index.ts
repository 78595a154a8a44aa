import type { SandboxCluster } from '../../cluster.ts';
import { type AgentOptions, WorkAgent } from './agent/work-agent.ts';
import { startPlacement } from './placement.ts';
import { bindSet, type Membership, register, startRegistration } from './registration.ts';
import { startWebhook } from './webhook.ts';

export { ocmAgentCrds, ocmHubCrds } from './crds.ts';
export type { WorkAgent };

export interface Ocm {
  /** Registers a ManagedCluster on the hub, and starts its work agent against `cluster`. */
  join(
    name: string,
    cluster: SandboxCluster,
    options?: Membership & AgentOptions,
  ): Promise<WorkAgent>;
  /** Makes a cluster set, created if need be, usable from a namespace. */
  bind(namespace: string, clusterSet?: string): Promise<void>;
}

/** Stand-ins for the hub side of Open Cluster Management. */
export async function startOcm(
  hub: SandboxCluster,
  { manifestLimit = 512_000 }: { manifestLimit?: number } = {},
): Promise<Ocm> {
  await Promise.all([
    startWebhook(hub, manifestLimit),
    startRegistration(hub),
    startPlacement(hub),
  ]);
  return {
    async join(name, cluster, options = {}) {
      await register(hub, name, options);
      return WorkAgent.start(hub, name, cluster, options);
    },
    bind: (namespace, clusterSet = 'default') => bindSet(hub, namespace, clusterSet),
  };
}
