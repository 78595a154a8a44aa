import type { Bus, Follower } from '@keelson/bus';
import type { Cluster } from '@keelson/kube';
import type { Events, Operator } from '@keelson/operator';
import { MigrationReader } from './admin-api/migration-reader.ts';
import { createMigrationPoller, type MigrationPoller } from './admin-api/poller.ts';
import { registerMetrics } from './metrics.ts';
import { createProber, type Prober } from './probe/prober.ts';
import { gitlabs } from './views.ts';

/** What every pass shares. */
export interface Service {
  readonly cluster: Cluster;
  readonly events: Events;
  readonly prober: Prober;
  readonly migrationReader: MigrationReader;
  readonly migrationPoller: MigrationPoller;
  readonly policies: Follower;
  readonly watches: Operator['watches'];
  /** The instances whose stored status is behind, because the last write of it failed. */
  readonly unwritten: Set<string>;
}

export function createService(operator: Operator, bus: Bus): Service {
  const { cluster, events, registry, watches } = operator;
  const metrics = registerMetrics(registry, cluster.cache(gitlabs));
  const migrationReader = new MigrationReader(cluster.client);
  return {
    cluster,
    events,
    prober: createProber(metrics.countProbe),
    migrationReader,
    migrationPoller: createMigrationPoller(migrationReader),
    policies: bus.follow('TLSPolicy'),
    watches,
    unwritten: new Set(),
  };
}

export function stopPolling({ prober, migrationPoller }: Service, key: string): void {
  prober.forget(key);
  migrationPoller.forget(key);
}
