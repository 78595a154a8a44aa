import type { Bus } from '@keelson/bus';
import type { Cluster } from '@keelson/kube';
import { WorkApplier } from '@keelson/manifestwork';
import type { Events, Operator } from '@keelson/operator';
import type { Settings } from './flags.ts';
import type { BundleMemory } from './memory.ts';
import { registerMetrics } from './metrics.ts';
import { bundles, works } from './views.ts';

/** What every pass shares. */
export interface Service {
  readonly hub: Cluster;
  readonly bus: Bus;
  readonly events: Events;
  readonly applier: WorkApplier;
  readonly settings: Settings;
  /** By the bundle's key. */
  readonly memories: Map<string, BundleMemory>;
}

export function createService(operator: Operator, settings: Settings, bus: Bus): Service {
  const { cluster: hub, events, registry } = operator;
  // Safe without the echo, because each pass begins by waiting until the cache has every work.
  const applier = WorkApplier.forClient(hub.client, hub.cache(works), { echo: false });
  registerMetrics(registry, hub.cache(bundles));
  return { hub, bus, events, applier, settings, memories: new Map() };
}
