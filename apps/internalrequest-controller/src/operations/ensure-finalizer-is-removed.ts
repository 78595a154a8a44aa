import { isCompleted } from '@keelson/api-konflux';
import { action, fromKey } from '@keelson/tasks';
import { adapterKey } from '../adapter.ts';

/** Frees a completed request, so that it can be deleted even while the controller is down. */
export const ensureFinalizerIsRemoved = action(
  'ensureFinalizerIsRemoved',
  fromKey(adapterKey, (adapter) => adapter.removeFinalizer()),
  {
    guard: fromKey(adapterKey, ({ hasFinalizer, request }) => hasFinalizer && isCompleted(request)),
  },
);
