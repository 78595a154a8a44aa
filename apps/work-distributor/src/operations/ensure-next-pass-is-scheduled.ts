import { continueProcessing, operation, requeueAfter, type Task } from '@keelson/tasks';
import { passKey } from '../state.ts';

/** Comes back for the soonest soak, deadline, grace period or poll. A settled bundle has none. */
export function ensureNextPassIsScheduled(): Task {
  return operation('ensureNextPassIsScheduled', ({ state }) => {
    const { wakeAtMs } = state.get(passKey);
    if (wakeAtMs === Infinity) return continueProcessing();
    return requeueAfter(wakeAtMs - Date.now());
  });
}
