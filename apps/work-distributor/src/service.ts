import type { ReadinessGate } from '@keelson/api-keelson';
import type { Bus, Follower } from '@keelson/bus';
import type { Cluster } from '@keelson/kube';
import { WorkApplier } from '@keelson/manifestwork';
import type { Events, Operator } from '@keelson/operator';
import type { Settings } from './flags.ts';
import { Memories } from './memory.ts';
import { registerMetrics } from './metrics.ts';
import { bundles, works } from './observe/views.ts';

/** What every pass shares. */
export interface Service {
  readonly hub: Cluster;
  readonly bus: Bus;
  readonly followers: Readonly<Record<ReadinessGate['kind'], Follower>>;
  readonly events: Events;
  readonly applier: WorkApplier;
  readonly settings: Settings;
  readonly memories: Memories;
}

export function createService(operator: Operator, settings: Settings, bus: Bus): Service {
  const { cluster: hub, events, registry } = operator;
  // Safe without the echo, because nothing is built for a cluster until the cache has all its works.
  const applier = WorkApplier.forClient(hub.client, hub.cache(works), { echo: false });
  const followers = { GitLab: bus.follow('GitLab'), TLSPolicy: bus.follow('TLSPolicy') };
  registerMetrics(registry, hub.cache(bundles));
  return { hub, bus, followers, events, applier, settings, memories: new Memories() };
}
