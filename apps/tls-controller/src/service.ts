import type { Cluster } from '@keelson/kube';
import type { Events, Operator } from '@keelson/operator';
import { WatchedGraph } from './graph/watched-graph.ts';
import { Marker } from './marker.ts';
import { registerMetrics } from './metrics.ts';
import { policiesByName, type PoliciesByName } from './policies-by-name.ts';
import type { PolicyGroup } from './policy-groups.ts';

/** What every pass shares. */
export interface Service {
  readonly cluster: Cluster;
  readonly events: Events;
  readonly watched: WatchedGraph;
  readonly policies: PoliciesByName;
  readonly marker: Marker;
}

export function createService(operator: Operator, groups: readonly PolicyGroup[]): Service {
  const { cluster, events, registry, watches } = operator;
  const watched = new WatchedGraph(cluster, { groups, watches });
  const policies = policiesByName(watched);
  const service = { cluster, events, watched, policies, marker: new Marker(watched, events) };
  registerMetrics(registry, service);
  return service;
}
