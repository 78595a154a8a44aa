import { PipelineRun } from '@keelson/api-tekton';
import { ApiError, isAlreadyExists, isInvalid, type Stored } from '@keelson/kube';
import {
  action,
  continueProcessing,
  fromKey,
  type Outcome,
  requeueWithError,
  type RuntimeContext,
} from '@keelson/tasks';
import { type Adapter, adapterKey, runKey } from '../adapter.ts';
import { PipelineRunBuilder } from '../decisions/pipeline-run-builder.ts';
import { rejectedStatus } from '../decisions/request-status.ts';
import { isStray } from '../decisions/run-claim.ts';
import { ownRunOf } from '../decisions/run-ownership.ts';
import { settingsOf } from '../decisions/run-settings.ts';

/** Creates the request's run, pending, or adopts it if an earlier attempt got through. */
export const ensurePipelineRunIsCreated = action(
  'ensurePipelineRunIsCreated',
  fromKey(adapterKey, createOrAdopt),
  {
    guard: fromKey(adapterKey, ({ isNew }) => isNew),
    register: { key: runKey },
    errorHandler: tellAuthor,
  },
);

async function createOrAdopt(
  adapter: Adapter,
  context: RuntimeContext,
): Promise<Stored<PipelineRun> | undefined> {
  const { request, service } = adapter;
  if (!request.spec) return undefined;

  const { params, timeouts, serviceAccount } = settingsOf(request.spec);
  const run = PipelineRunBuilder.for(request, service)
    .withPipeline(request.spec.pipeline.pipelineRef, request.metadata.namespace)
    .withParams(params)
    .withTimeouts(timeouts)
    .withServiceAccount(serviceAccount)
    .withWorkspace(await adapter.loadConfig())
    .build();
  const { client, loader } = service.local;
  try {
    return await client.create(PipelineRun, run, context);
  } catch (error) {
    const existing =
      isAlreadyExists(error) && (await loader.live.get(PipelineRun, run.metadata, context));
    if (existing && ownRunOf(request, [existing]) && !isStray(request, existing)) return existing;
    throw error;
  }
}

/** A run that the cluster will never accept rejects the request. Any other failure is a wait. */
async function tellAuthor(error: Error, { state }: RuntimeContext): Promise<Outcome> {
  const adapter = state.get(adapterKey);
  if (isRefusedForGood(error)) {
    const refusal = `The cluster refused the PipelineRun: ${error.message}`;
    await adapter.writeStatus(rejectedStatus(adapter.request, refusal, new Date()));
    return continueProcessing();
  }
  // Other errors name the private cluster's address, which is not the author's to know.
  const cause = error instanceof ApiError ? error.message : 'its cluster did not answer';
  const message = `The PipelineRun could not be created: ${cause}`;
  await adapter.reportWaiting({ reason: 'RunNotCreated', message });
  return requeueWithError(error);
}

/** A 403 for a quota or a missing role may pass, and so may a webhook that is down. */
function isRefusedForGood(error: Error): boolean {
  if (!(error instanceof ApiError)) return false;
  if (error.code === 403) return /\bdenied (the )?request\b/.test(error.message);
  if (error.code === 500) return /request is too large|larger than max/.test(error.message);
  return isInvalid(error);
}
