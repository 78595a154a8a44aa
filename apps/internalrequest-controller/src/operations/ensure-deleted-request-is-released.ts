import { fromKey, operation, stopProcessing } from '@keelson/tasks';
import { adapterKey } from '../adapter.ts';
import { retireRun } from '../retire-run.ts';

/**
 * Lets a deleted request go only once its run has stopped, because clients take its going to mean
 * that. No later step runs for a deleted request.
 */
export const ensureDeletedRequestIsReleased = operation(
  'ensureDeletedRequestIsReleased',
  fromKey(adapterKey, async (adapter, context) => {
    if (adapter.run) {
      const keep = await adapter.keepsRun();
      const outcome = await retireRun(adapter.service.local, adapter.run, { keep }, context);
      if (outcome.kind !== 'continue') return outcome;
    }
    if (adapter.hasFinalizer) await adapter.removeFinalizer();
    return stopProcessing();
  }),
  { guard: fromKey(adapterKey, ({ request }) => !!request.metadata.deletionTimestamp) },
);
