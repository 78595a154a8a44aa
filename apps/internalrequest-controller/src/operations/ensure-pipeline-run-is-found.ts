import { phaseOf } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { continueProcessing } from '@keelson/tasks';
import { requestOperation } from '../adapter.ts';
import { ownRunOf, runLabelsOf } from '../decisions/run-ownership.ts';

/**
 * Asks the API server for a run that the cache lacks, because a cache may be behind. A run is only
 * ever created after the finalizer is added, so a fresh request is spared the question.
 */
export const ensurePipelineRunIsFound = requestOperation(
  'ensurePipelineRunIsFound',
  async (adapter) => {
    const { request, context, service } = adapter;
    const couldHaveRun = adapter.hasFinalizer || phaseOf(request) === 'Running';
    if (adapter.run || !couldHaveRun) return continueProcessing();

    const scope = { namespace: service.namespace, selector: { matchLabels: runLabelsOf(request) } };
    const runs = await service.local.loader.live.list(PipelineRun, scope, context);
    adapter.run = ownRunOf(request, runs) ?? service.vanishedRuns.of(request);
    return continueProcessing();
  },
);
