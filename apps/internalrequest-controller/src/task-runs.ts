import { type PipelineRun, TaskRun } from '@keelson/api-tekton';
import { ApiError, controllerOf, type Stored } from '@keelson/kube';
import type { RuntimeContext } from '@keelson/tasks';
import type { Service } from './service.ts';

/** A run's own TaskRuns, or none if they may not be read. */
export async function loadTaskRuns(
  { loader }: Service['local'],
  { metadata: { namespace, name, uid } }: Stored<PipelineRun>,
  context: RuntimeContext,
): Promise<TaskRun[]> {
  const selector = { matchLabels: { 'tekton.dev/pipelineRun': name } };
  try {
    const found = await loader.live.list(TaskRun, { namespace, selector }, context);
    // Tenants' labels reach TaskRuns, so the label alone is not proof.
    return found.filter((taskRun) => (controllerOf(taskRun)?.uid ?? uid) === uid);
  } catch (error) {
    // Upstream's role has no right to TaskRuns, and the outcome matters more than its detail.
    if (!(error instanceof ApiError && (error.code === 403 || error.missingKind))) throw error;
    context.logger.warn({ error: error.message }, 'Cannot read the tasks of a run');
    return [];
  }
}
