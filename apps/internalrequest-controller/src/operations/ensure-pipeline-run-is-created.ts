import { PipelineRun } from '@keelson/api-tekton';
import { ApiError, isAlreadyExists, isInvalid, type Stored } from '@keelson/kube';
import { createTask } from '@keelson/operator';
import { causesOf, continueProcessing, requeue, runTask, stateKey } from '@keelson/tasks';
import { requestOperation } from '../adapter.ts';
import { PipelineRunBuilder } from '../decisions/pipeline-run-builder.ts';
import { rejectedStatus } from '../decisions/request-status.ts';
import { ownRunOf } from '../decisions/run-ownership.ts';

const createdKey = stateKey<Stored<PipelineRun>[]>('created runs');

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

    const { client, loader } = service.local;
    const options = { client, kind: PipelineRun, objects: run, register: { key: createdKey } };
    const outcome = await runTask(createTask('createPipelineRun', options), context);
    if (outcome.kind !== 'error') {
      [adapter.run] = context.state.get(createdKey);
      return outcome;
    }

    const [cause] = causesOf(outcome.error);
    if (isRefusedForGood(cause)) {
      const refusal = `The cluster refused the PipelineRun: ${cause.message}`;
      await adapter.writeStatus(rejectedStatus(request, refusal, new Date()));
      return continueProcessing();
    }
    if (isAlreadyExists(cause)) {
      const existing = await loader.live.get(PipelineRun, run.metadata, context);
      adapter.run = existing && ownRunOf(request, [existing]);
    }
    return adapter.run ? continueProcessing() : outcome;
  },
);

/** A 403 for a quota or a missing role may pass, and so may a webhook that is down. */
function isRefusedForGood(error: unknown): error is ApiError {
  if (!(error instanceof ApiError)) return false;
  if (error.code === 403) return /\bdenied (the )?request\b/.test(error.message);
  if (error.code === 500) return /request is too large|larger than max/.test(error.message);
  return isInvalid(error);
}
