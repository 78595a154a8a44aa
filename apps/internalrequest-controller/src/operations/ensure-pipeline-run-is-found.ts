import { isCompleted } from '@keelson/apis/konflux';
import { PipelineRun } from '@keelson/apis/tekton';
import { keyOf } from '@keelson/kube';
import { continueProcessing } from '@keelson/tasks';
import { requestOperation } from '../adapter.ts';
import { ownRunOf, runLabelsOf } from '../run-ownership.ts';

/**
 * Finds the request's own run, whoever started it. Where there could be one, only the API server's
 * word counts as "there is none": a cache may be behind.
 */
export const ensurePipelineRunIsFound = requestOperation(
  'ensurePipelineRunIsFound',
  async (adapter) => {
    if (adapter.run) return continueProcessing();

    const { request, context, service } = adapter;
    const { local, views, namespace, vanishedRuns } = service;
    const cached = await local.loader.lookup(views.runs, 'request', keyOf(request), context);
    adapter.run = ownRunOf(request, cached);

    // A run is only ever created after the finalizer is added.
    const couldHaveRun = adapter.hasFinalizer || !(adapter.isNew || isCompleted(request));
    if (!adapter.run && couldHaveRun) {
      const selector = { matchLabels: runLabelsOf(request) };
      const live = await local.loader.live.list(PipelineRun, { namespace, selector }, context);
      adapter.run = ownRunOf(request, live) ?? vanishedRuns.of(request);
    }
    return continueProcessing();
  },
);
