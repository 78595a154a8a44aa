import type { Cluster } from '@keelson/kube';
import type { Events } from '@keelson/operator';
import {
  continueProcessing,
  mergeOutcomes,
  requeueWithError,
  stateKey,
  type Outcome,
} from '@keelson/tasks';
import pMap from 'p-map';
import type { Plan } from '../decisions/plan.ts';
import type { WriteResults } from '../decisions/policy-status.ts';
import type { Scope } from '../graph/scope.ts';
import type { WatchedGraph } from '../graph/watched-graph.ts';

export interface Dependencies {
  readonly cluster: Cluster;
  readonly events: Events;
  readonly watched: WatchedGraph;
}

export const scopeKey = stateKey<Scope>('scope');
export const planKey = stateKey<Plan>('plan');
export const writeResultsKey = stateKey<WriteResults>('results of Certificate writes');

const MAX_WRITES_AT_ONCE = 8;

/** One failure stops none of the others, and all failures are in the outcome. */
export async function attemptEach<T>(
  items: readonly T[],
  attempt: (item: T) => Promise<void>,
): Promise<Outcome> {
  const outcomes = await pMap(
    items,
    (item) => attempt(item).then(continueProcessing, requeueWithError),
    {
      concurrency: MAX_WRITES_AT_ONCE,
    },
  );
  return mergeOutcomes(outcomes);
}
