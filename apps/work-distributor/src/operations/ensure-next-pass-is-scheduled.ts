import { continueProcessing, operation, requeueAfter, type Task } from '@keelson/tasks';
import { passKey } from '../state.ts';

/** Node's timers overflow at 24 days, which a deadline may exceed. */
const MAX_DELAY_MS = 24 * 60 * 60 * 1000;

/** Comes back for the soonest soak, deadline, grace period or poll. A settled bundle has none. */
export function ensureNextPassIsScheduled(): Task {
  return operation('ensureNextPassIsScheduled', ({ state }) => {
    const { wakeAtMs } = state.get(passKey);
    if (wakeAtMs === Infinity) return continueProcessing();
    return requeueAfter(Math.min(wakeAtMs - Date.now(), MAX_DELAY_MS));
  });
}
