import { isCompleted } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { continueProcessing, fromKey, operation, stopProcessing } from '@keelson/tasks';
import { adapterKey } from '../adapter.ts';
import { outcomeOf } from '../decisions/request-status.ts';

/** Deletes a run, and so its volume, once its outcome is stored, unless the config says `debug`. */
export const ensurePipelineRunIsDeleted = operation(
  'ensurePipelineRunIsDeleted',
  fromKey(adapterKey, async (adapter, context) => {
    const { run, service } = adapter;
    if (!run || run.metadata.deletionTimestamp) return continueProcessing();
    // Upstream can reject a request in mid-run. Half a release is worse than a whole one.
    if (!outcomeOf(run)) return stopProcessing();

    if (!(await adapter.keepsRun())) {
      await service.local.client.delete(PipelineRun, run.metadata, context);
    }
    return continueProcessing();
  }),
  { guard: fromKey(adapterKey, ({ request }) => isCompleted(request)) },
);
