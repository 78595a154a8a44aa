import { PipelineRun } from '@keelson/api-tekton';
import type { Stored } from '@keelson/kube';
import {
  continueProcessing,
  type Outcome,
  requeueAfter,
  type RuntimeContext,
} from '@keelson/tasks';
import { outcomeOf } from './decisions/request-status.ts';
import { isPending } from './decisions/run-claim.ts';
import { CANCELLED_AT_ANNOTATION } from './names.ts';
import type { Service } from './service.ts';
import { loadTaskRuns } from './task-runs.ts';

/** Clients give up on a deletion after 60 s. */
const STOP_GRACE_MS = 20_000;
const TASK_POLL_MS = 250;

/**
 * Ends a run that nobody waits for: cancels it, gives it a moment to stop, and deletes it unless
 * it is to be kept. Continues once that is done.
 */
export async function retireRun(
  local: Service['local'],
  run: Stored<PipelineRun>,
  { keep }: { keep: boolean },
  context: RuntimeContext,
): Promise<Outcome> {
  if (run.metadata.deletionTimestamp) return continueProcessing();
  if (isPending(run)) {
    await discardRun(local, run, context);
    return continueProcessing();
  }

  const needsCancelling = !outcomeOf(run) && cancelledAtOf(run) === undefined;
  const latest = needsCancelling ? await cancel(local, run, context) : run;
  if (!latest) return continueProcessing();

  const remainingMs = (cancelledAtOf(latest) ?? 0) + STOP_GRACE_MS - Date.now();
  if (remainingMs > 0) {
    if (!outcomeOf(latest)) return requeueAfter(remainingMs);
    // Tekton calls a run cancelled once it has told its tasks, before any of them has stopped.
    const taskRuns = await loadTaskRuns(local, run, context);
    if (!taskRuns.every(outcomeOf)) return requeueAfter(TASK_POLL_MS);
  }

  if (!keep) await local.client.delete(PipelineRun, run.metadata, context);
  return continueProcessing();
}

/** Deletes a run that has not begun. It fails as stale if the run has changed, since it may have. */
export function discardRun(
  { client }: Service['local'],
  { metadata }: Stored<PipelineRun>,
  context: RuntimeContext,
): Promise<void> {
  const target = { ...metadata, unchangedSince: metadata.resourceVersion };
  return client.delete(PipelineRun, target, context);
}

/** The time is on the run, so that a restart neither skips the wait nor begins it again. */
function cancelledAtOf({ metadata, spec }: PipelineRun): number | undefined {
  const time = Date.parse(metadata.annotations?.[CANCELLED_AT_ANNOTATION] ?? '');
  return spec?.status === 'Cancelled' && !Number.isNaN(time) ? time : undefined;
}

/** Returns the run as it is now, or nothing if it has gone. */
async function cancel(
  { client, loader }: Service['local'],
  { metadata: { namespace, name, uid } }: Stored<PipelineRun>,
  context: RuntimeContext,
): Promise<PipelineRun | undefined> {
  const patch = {
    metadata: { uid, annotations: { [CANCELLED_AT_ANNOTATION]: new Date().toISOString() } },
    spec: { status: 'Cancelled' },
  };
  try {
    const cancelled = await client.patch(PipelineRun, { namespace, name }, patch, context);
    context.logger.info({ run: name }, 'Cancelled a run whose request was deleted');
    return cancelled;
  } catch (error) {
    const live = await loader.live.get(PipelineRun, { namespace, name }, context);
    if (live?.metadata.uid !== uid) return undefined;
    // Tekton's webhook refuses to cancel a run that has just finished.
    if (outcomeOf(live)) return live;
    throw error;
  }
}
