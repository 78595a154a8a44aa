import { isStale } from '@keelson/kube';
import { asError, type RuntimeContext } from '@keelson/tasks';
import pMap from 'p-map';
import type { Trouble } from './decisions/trouble.ts';
import { type Pass, passKey, wakeBy } from './state.ts';

/** Each has one work of up to half a megabyte in flight. */
const CLUSTERS_AT_ONCE = 32;
/** After this a pass makes way, so that status stays fresh and `suspend` is heard. */
const SLICE_MS = 2000;
const BACKOFF = { firstMs: 50, maxMs: 60_000 };

/** Why the last write to a cluster failed, if it did. */
export function writeFailure({ memory }: Pass, cluster: string): Trouble | undefined {
  const message = memory.of(cluster).failure?.message;
  return message === undefined ? undefined : { reason: 'WriteFailed', message };
}

/** Writes to each cluster. One that fails is tried again later, and holds up no other. */
export async function writeToEach(
  clusters: readonly string[],
  write: (cluster: string) => Promise<void>,
  context: RuntimeContext,
): Promise<void> {
  const pass = context.state.get(passKey);
  const sliceEndsMs = Date.now() + SLICE_MS;
  const attempt = async (cluster: string): Promise<void> => {
    const memory = pass.memory.of(cluster);
    const { failure } = memory;
    const dueMs = failure?.retryAtMs ?? 0;
    if (Date.now() < dueMs || Date.now() > sliceEndsMs) {
      wakeBy(pass, dueMs);
      return;
    }
    try {
      await write(cluster);
      memory.failure = undefined;
      if (failure?.message) wakeBy(pass, 0);
    } catch (error) {
      context.signal.throwIfAborted();
      // The agent updates works too, so losing a race with it is no news.
      const stale = isStale(error);
      const { message } = asError(error);
      context.logger[stale ? 'debug' : 'error'](
        { cluster, error: message },
        'Writing works failed',
      );
      const count = failure?.count ?? 0;
      const retryAtMs = Date.now() + Math.min(BACKOFF.firstMs * 2 ** count, BACKOFF.maxMs);
      memory.failure = { count: count + 1, retryAtMs, ...(!stale && { message }) };
      wakeBy(pass, retryAtMs);
    }
  };
  await pMap(clusters, attempt, { concurrency: CLUSTERS_AT_ONCE });
}
