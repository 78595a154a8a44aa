import type { Bus } from '@keelson/bus';
import type { Cluster } from '@keelson/kube';
import type { WorkApplier } from '@keelson/manifestwork';
import type { Events } from '@keelson/operator';
import type { Settings } from './flags.ts';
import type { BundleMemory } from './memory.ts';

/** What the steps work with, for the life of the process. */
export interface Service {
  readonly hub: Cluster;
  readonly bus: Bus;
  readonly events: Events;
  readonly applier: WorkApplier;
  readonly settings: Settings;
  /** By the bundle's key. */
  readonly memories: Map<string, BundleMemory>;
}
