import { continueProcessing, stopProcessing } from '@keelson/tasks';
import { requestOperation } from '../adapter.ts';
import { retireRun } from '../retire-run.ts';

/**
 * Lets a deleted request go only once its run has stopped, because clients take its going to mean
 * that. No later step runs for a deleted request.
 */
export const ensureDeletedRequestIsReleased = requestOperation(
  'ensureDeletedRequestIsReleased',
  async (adapter) => {
    const { request, run, service, context } = adapter;
    if (!request.metadata.deletionTimestamp) return continueProcessing();

    if (run) {
      const keep = await adapter.keepsRun();
      const outcome = await retireRun(service.local, run, { keep }, context);
      if (outcome.kind !== 'continue') return outcome;
    }
    if (adapter.hasFinalizer) await adapter.writeFinalizer(false);
    return stopProcessing();
  },
);
