import { setImmediate } from 'node:timers/promises';
import { checkCluster, isAvailable } from '@keelson/rollout';
import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { queue } from '../decisions/progress.ts';
import { hasDrifted } from '../drift.ts';
import type { Service } from '../service.ts';
import { passKey, releaseKey, rosterKey } from '../state.ts';

/** Trying each cluster's values in a new release takes time, and the Lease must still be renewed. */
const YIELD_AFTER_MS = 20;

/** Says of each cluster whose turn has not come whether it waits, is deferred or is held. */
export function ensureOtherClustersAreQueued({ settings: { manifestLimit } }: Service): Task {
  return operation('ensureOtherClustersAreQueued', async ({ state, signal }) => {
    const pass = state.get(passKey);
    const release = state.get(releaseKey);
    let yieldedMs = performance.now();
    for (const { cluster, row } of state.get(rosterKey).members) {
      if (row.revision === release.revision) continue;
      const seen = {
        available: isAvailable(cluster),
        held: checkCluster({ release, cluster, manifestLimit }),
        drifted: hasDrifted(pass, row),
      };
      pass.rows.set(row.name, queue(row, seen));
      if (performance.now() - yieldedMs < YIELD_AFTER_MS) continue;
      await setImmediate(undefined, { signal });
      yieldedMs = performance.now();
    }
    return continueProcessing();
  });
}
