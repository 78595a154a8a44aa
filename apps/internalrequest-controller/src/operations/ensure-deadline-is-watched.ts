import { fromKey, operation, requeueAfter } from '@keelson/tasks';
import { adapterKey } from '../adapter.ts';
import { startDeadlineOf } from '../decisions/deadline.ts';

/** Looks again at the deadline of a run that Tekton has not begun: one that is down times nothing out. */
export const ensureDeadlineIsWatched = operation(
  'ensureDeadlineIsWatched',
  fromKey(adapterKey, ({ request }) => requeueAfter(startDeadlineOf(request) - Date.now())),
  { guard: fromKey(adapterKey, ({ awaitsStart }) => awaitsStart) },
);
