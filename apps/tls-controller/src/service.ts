import type { Cluster } from '@keelson/kube';
import type { Events, Operator } from '@keelson/operator';
import { WatchedGraph } from './graph/watched-graph.ts';
import { registerMetrics } from './metrics.ts';
import { policies } from './views.ts';

/** What every pass shares. */
export interface Service {
  readonly cluster: Cluster;
  readonly events: Events;
  readonly watched: WatchedGraph;
  readonly watches: Operator['watches'];
}

export function createService({ cluster, events, registry, watches }: Operator): Service {
  const watched = new WatchedGraph(cluster);
  registerMetrics(registry, cluster.cache(policies), watched);
  return { cluster, events, watched, watches };
}
