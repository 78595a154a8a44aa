import type { Bus, Follower } from '@keelson/bus';
import type { Cluster } from '@keelson/kube';
import type { Events, Operator } from '@keelson/operator';
import { MigrationReader } from './admin-api/migration-reader.ts';
import { createMigrationPoller, type MigrationPoller } from './admin-api/poller.ts';
import { registerMetrics } from './metrics.ts';
import { createProber, type Prober } from './probe/prober.ts';
import { gitlabs, releaseViews } from './views.ts';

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

/** Not while a write fails, nor after a start until the workloads have been read or found unreadable. */
export function statusesAreCurrent({ cluster, unwritten }: Service): boolean {
  const caches = releaseViews.map((view) => cluster.cache(view));
  return (
    unwritten.size === 0 && caches.every(({ synced, problem }) => synced || problem !== undefined)
  );
}

export function stopPolling({ prober, migrationPoller }: Service, key: string): void {
  prober.forget(key);
  migrationPoller.forget(key);
}
