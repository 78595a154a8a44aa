import { continueProcessing, mergeOutcomes, requeueWithError, type Outcome } from '@keelson/tasks';
import pMap from 'p-map';

const MAX_WRITES_AT_ONCE = 8;

/** One failure stops none of the others, and all failures are in the outcome. */
export async function attemptEach<T>(
  items: readonly T[],
  attempt: (item: T) => Promise<void>,
): Promise<Outcome> {
  const outcomeOf = (item: T): Promise<Outcome> =>
    attempt(item).then(continueProcessing, requeueWithError);
  return mergeOutcomes(await pMap(items, outcomeOf, { concurrency: MAX_WRITES_AT_ONCE }));
}
