import { createHash } from 'node:crypto';
import { ConfigMap } from '@keelson/api-core';
import { GitLab } from '@keelson/api-gitlab';
import { type Bus, checkGate, type Health, runPipeline } from '@keelson/bus';
import { type Stored, timestamp } from '@keelson/kube';
import { connectPeer, type SandboxCluster } from '@keelson/testing';

export const PREFLIGHT_CLUSTER = 'private';
/** While a ConfigMap of this name is in the gate's namespace on the hub, every gate fails. */
export const CLOSED_GATE = 'closed-gate';

export function configMap(
  metadata: ConfigMap['metadata'],
  data: Record<string, string> = {},
): ConfigMap {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata, data };
}

type Gate = Record<'namespace' | 'name', string>;

export interface RolloutPeers {
  /** Resolves with what opens it again. */
  closeGate(): Promise<() => Promise<void>>;
}

function servePreflights(bus: Bus, hub: SandboxCluster): void {
  bus.serve(runPipeline, async ({ key, spec }, { namespace }) => {
    const { release = '', fails } = spec.params ?? {};
    const name = `preflight-${createHash('sha256').update(key).digest('hex').slice(0, 10)}`;
    const progress = { name: `preflight-${release}`, message: '', results: {} };
    const isNew = !(await hub.get(ConfigMap, { namespace, name }));
    await hub.apply(configMap({ namespace, name }, { preflightOf: release }));
    // Only the first release has to be asked about twice: each poll makes every replay longer.
    if (isNew && release === '1') return { ...progress, phase: 'Running' };
    return { ...progress, phase: fails ? 'Failed' : 'Succeeded' };
  });
}

/** Answers for one GitLab. Returns what announces a change to it, as gitlab-status would. */
function serveGate(bus: Bus, hub: SandboxCluster, gate: Gate): (health: Health) => void {
  bus.serve(checkGate.GitLab, async (_, { namespace }) => {
    const passed = !(await hub.get(ConfigMap, { namespace, name: CLOSED_GATE }));
    return { passed, reason: passed ? 'Ready' : 'GitalyNotResponding', message: '' };
  });

  const metadata = {
    ...gate,
    uid: bus.cluster,
    resourceVersion: '1',
    creationTimestamp: timestamp(),
  };
  const gitlab: Stored = { apiVersion: GitLab.apiVersion, kind: GitLab.kind, metadata };
  let health: Health = 'Ready';
  let notify: (() => void) | undefined;
  bus.announce<Stored>(
    {
      kind: GitLab,
      problem: undefined,
      get: () => gitlab,
      list: () => [gitlab],
      whenSynced: () => Promise.resolve(),
      subscribe(listener) {
        notify = () => listener({ previous: gitlab, current: gitlab });
        return () => (notify = undefined);
      },
    },
    () => ({ health, reason: health, message: '' }),
  );
  return (now) => {
    health = now;
    notify?.();
  };
}

/**
 * Stand-ins for the services that a rollout calls over NATS. They keep their state in ConfigMaps
 * on the hub, which gives it a place in the history.
 */
export async function startRolloutPeers(
  hub: SandboxCluster,
  clusters: readonly string[],
  gate: Gate,
): Promise<RolloutPeers> {
  const join = (name: string, service: string): Promise<Bus> => connectPeer(hub, name, { service });
  servePreflights(await join(PREFLIGHT_CLUSTER, runPipeline.service), hub);
  const announcers = await Promise.all(
    clusters.map(async (name) => serveGate(await join(name, checkGate.GitLab.service), hub, gate)),
  );

  return {
    async closeGate() {
      const { metadata } = await hub.create(
        configMap({ namespace: gate.namespace, name: CLOSED_GATE }),
      );
      for (const announce of announcers) announce('Failing');
      return async () => {
        await hub.delete(ConfigMap, metadata);
        for (const announce of announcers) announce('Ready');
      };
    },
  };
}
