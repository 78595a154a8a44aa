import type { Cluster } from '@keelson/kube';
import type { Events } from '@keelson/operator';
import type { WatchedGraph } from './graph/watched-graph.ts';

/** What every pass shares. */
export interface Service {
  readonly cluster: Cluster;
  readonly events: Events;
  readonly watched: WatchedGraph;
}
