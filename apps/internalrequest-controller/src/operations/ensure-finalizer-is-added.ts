import { isCompleted } from '@keelson/api-konflux';
import { continueProcessing } from '@keelson/tasks';
import { requestOperation } from '../adapter.ts';

/** Makes sure, before there is a run, that deleting the request will stop it. */
export const ensureFinalizerIsAdded = requestOperation(
  'ensureFinalizerIsAdded',
  async (adapter) => {
    if (adapter.hasFinalizer || isCompleted(adapter.request)) return continueProcessing();

    await adapter.writeFinalizer(true);
    return continueProcessing();
  },
);
