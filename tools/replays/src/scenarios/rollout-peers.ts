import { createHash } from 'node:crypto';
import { ConfigMap } from '@keelson/apis/core';
import { checkGate, connectBus, runPipeline } from '@keelson/bus';
import type { SandboxCluster } from '@keelson/sandbox';

export const PREFLIGHT_CLUSTER = 'private';
/** While a ConfigMap of this name is in the gate's namespace on the hub, every gate fails. */
export const CLOSED_GATE = 'closed-gate';

export function configMap(
  metadata: ConfigMap['metadata'],
  data: Record<string, string> = {},
): ConfigMap {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata, data };
}

/**
 * Stand-ins for the services that a rollout calls over NATS. They keep their state in ConfigMaps
 * on the hub, which gives it a place in the history.
 */
export async function startRolloutPeers(
  hub: SandboxCluster,
  natsUrl: string,
  clusters: readonly string[],
): Promise<void> {
  const join = async (clusterName: string): ReturnType<typeof connectBus> => {
    const bus = await connectBus({ natsUrl, clusterName });
    hub.onStop(() => bus.close());
    return bus;
  };

  (await join(PREFLIGHT_CLUSTER)).serve(runPipeline, async ({ key, spec }, { namespace }) => {
    const { release = '', fails } = spec.params ?? {};
    const name = `preflight-${createHash('sha256').update(key).digest('hex').slice(0, 10)}`;
    const progress = { name: `preflight-${release}`, message: '', results: {} };
    const isNew = !(await hub.get(ConfigMap, { namespace, name }));
    await hub.apply(configMap({ namespace, name }, { preflightOf: release }));
    // Only the first release has to be asked about twice: each poll makes every replay longer.
    if (isNew && release === '1') return { ...progress, phase: 'Running' };
    return { ...progress, phase: fails ? 'Failed' : 'Succeeded' };
  });

  for (const cluster of clusters) {
    (await join(cluster)).serve(checkGate.GitLab, async (_, { namespace }) => {
      const passed = !(await hub.get(ConfigMap, { namespace, name: CLOSED_GATE }));
      return { passed, reason: passed ? 'Ready' : 'GitalyNotResponding', message: '' };
    });
  }
}
