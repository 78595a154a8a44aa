import { isCompleted } from '@keelson/api-konflux';
import { continueProcessing } from '@keelson/tasks';
import { requestOperation } from '../adapter.ts';

/** Frees a completed request, so that it can be deleted even while the controller is down. */
export const ensureFinalizerIsRemoved = requestOperation(
  'ensureFinalizerIsRemoved',
  async (adapter) => {
    if (!adapter.hasFinalizer || !isCompleted(adapter.request)) return continueProcessing();

    await adapter.writeFinalizer(false);
    return continueProcessing();
  },
);
