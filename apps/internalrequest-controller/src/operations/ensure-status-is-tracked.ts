import { isCompleted } from '@keelson/api-konflux';
import { type PipelineRun, TaskRun } from '@keelson/api-tekton';
import { ApiError, controllerOf, type Stored } from '@keelson/kube';
import { continueProcessing } from '@keelson/tasks';
import { type Adapter, requestOperation } from '../adapter.ts';
import { lostStatus, trackedStatus, verdictOf } from '../decisions/request-status.ts';

/**
 * Makes the request say what its run says. A run that was deleted before it finished fails the
 * request: running it again could sign or publish twice.
 */
export const ensureStatusIsTracked = requestOperation('ensureStatusIsTracked', async (adapter) => {
  const { request, run } = adapter;
  if (adapter.isNew || isCompleted(request)) return continueProcessing();

  const verdict = run && verdictOf(run);
  if (!run || (run.metadata.deletionTimestamp && !verdict)) {
    await adapter.writeStatus(lostStatus(request, new Date()));
  } else {
    const taskRuns = verdict?.status === 'False' ? await loadTaskRuns(adapter, run) : [];
    await adapter.writeStatus(trackedStatus(request, run, taskRuns, new Date()));
  }
  return continueProcessing();
});

async function loadTaskRuns(
  { service, context }: Adapter,
  { metadata: { namespace, name, uid } }: Stored<PipelineRun>,
): Promise<TaskRun[]> {
  const selector = { matchLabels: { 'tekton.dev/pipelineRun': name } };
  try {
    const found = await service.local.loader.live.list(TaskRun, { namespace, selector }, context);
    // Tenants' labels reach TaskRuns, so the label alone is not proof.
    return found.filter((taskRun) => (controllerOf(taskRun)?.uid ?? uid) === uid);
  } catch (error) {
    // Upstream's role has no right to TaskRuns, and the outcome matters more than its detail.
    if (!(error instanceof ApiError && (error.code === 403 || error.missingKind))) throw error;
    context.logger.warn({ error: error.message }, 'Cannot say which task failed');
    return [];
  }
}
