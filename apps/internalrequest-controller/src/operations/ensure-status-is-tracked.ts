import { isCompleted } from '@keelson/api-konflux';
import { action, fromKey } from '@keelson/tasks';
import { adapterKey } from '../adapter.ts';
import { lostStatus, trackedStatus, outcomeOf } from '../decisions/request-status.ts';
import { loadTaskRuns } from '../task-runs.ts';

/**
 * Makes the request say what its run says. A run that was deleted before it finished fails the
 * request: running it again could sign or publish twice.
 */
export const ensureStatusIsTracked = action(
  'ensureStatusIsTracked',
  fromKey(adapterKey, async (adapter, context) => {
    const { request, run, service } = adapter;
    const ended = run && outcomeOf(run);
    if (!run || (run.metadata.deletionTimestamp && !ended)) {
      return adapter.writeStatus(lostStatus(request, new Date()));
    }
    const taskRuns =
      ended?.status === 'False' ? await loadTaskRuns(service.local, run, context) : [];
    return adapter.writeStatus(trackedStatus(request, run, taskRuns, new Date()));
  }),
  { guard: fromKey(adapterKey, ({ isNew, request }) => !isNew && !isCompleted(request)) },
);
