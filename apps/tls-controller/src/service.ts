import type { Cluster } from '@keelson/kube';
import type { Events } from '@keelson/operator';
import { stateKey } from '@keelson/tasks';
import type { Plan } from './decisions/plan.ts';
import type { WriteResults } from './decisions/policy-status.ts';
import type { Scope } from './graph/scope.ts';
import type { WatchedGraph } from './graph/watched-graph.ts';

/** What every pass shares. */
export interface Service {
  readonly cluster: Cluster;
  readonly events: Events;
  readonly watched: WatchedGraph;
}

export const scopeKey = stateKey<Scope>('scope');
export const planKey = stateKey<Plan>('plan');
export const writeResultsKey = stateKey<WriteResults>('results of Certificate writes');
