import { PipelineRun } from '@keelson/apis/tekton';
import { ApiError, isAlreadyExists } from '@keelson/kube';
import { continueProcessing, requeue } from '@keelson/tasks';
import { requestOperation } from '../adapter.ts';
import { PipelineRunBuilder } from '../pipeline-run-builder.ts';
import { rejectedStatus } from '../request-status.ts';
import { ownRunOf } from '../run-ownership.ts';

/**
 * Creates the request's one run, or adopts it if an earlier attempt got through. A run that the
 * cluster will never accept rejects the request.
 */
export const ensurePipelineRunIsCreated = requestOperation(
  'ensurePipelineRunIsCreated',
  async (adapter) => {
    const { request, context, service } = adapter;
    const { spec, metadata } = request;
    if (!adapter.isNew || !spec) return continueProcessing();

    const run = PipelineRunBuilder.for(request, service)
      .withPipeline(spec.pipeline.pipelineRef, metadata.namespace)
      .withParams(spec.params)
      .withTimeouts(spec.timeouts)
      .withServiceAccount(spec.serviceAccount)
      .withWorkspace(await adapter.loadConfig())
      .build();
    // A stale copy could be of a request whose run has long finished and been deleted.
    if (!(await adapter.isRequestCurrent())) return requeue();

    try {
      adapter.run = await service.local.client.create(PipelineRun, run, context);
    } catch (error) {
      if (isAlreadyExists(error)) {
        const existing = await service.local.loader.live.get(PipelineRun, run.metadata, context);
        adapter.run = existing && ownRunOf(request, [existing]);
        if (!adapter.run) throw error;
      } else if (isRefusedForGood(error)) {
        const refusal = `The cluster refused the PipelineRun: ${error.message}`;
        await adapter.writeStatus(rejectedStatus(request, refusal, new Date()));
      } else {
        throw error;
      }
    }
    return continueProcessing();
  },
);

/** A 403 for a quota or a missing role may pass, and so may a webhook that is down. */
function isRefusedForGood(error: unknown): error is ApiError {
  if (!(error instanceof ApiError)) return false;
  if (error.code === 403) return /\bdenied (the )?request\b/.test(error.message);
  if (error.code === 500) return /request is too large|larger than max/.test(error.message);
  return [400, 413, 422].includes(error.code);
}
