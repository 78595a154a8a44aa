import type { InternalRequest, InternalRequestStatus, RequestPhase } from '@keelson/api-konflux';
import type { PipelineRun, RunCondition, TaskRun } from '@keelson/api-tekton';
import { findCondition, keyOf, setCondition, timestamp, truncate } from '@keelson/kube';
import { timeoutOf } from './deadline.ts';
import { builtFrom } from './run-claim.ts';

const MAX_MESSAGE_BYTES = 32_768;
/** As much as an Event holds. */
const MAX_NOTE_BYTES = 1024;
/** Enough for a task's name. */
const MIN_LINE_BYTES = 100;
const FAILED_TASK_LINE = /^Task "([-a-z0-9]+)" failed/gm;

export type Waiting = NonNullable<InternalRequestStatus['waiting']>;

/** How a run ended. Undefined while it has not. */
export function outcomeOf(run: PipelineRun | TaskRun): RunCondition | undefined {
  const condition = findCondition(run.status?.conditions, 'Succeeded');
  return condition?.status === 'Unknown' ? undefined : condition;
}

/** Tekton stores the start time before it has resolved the pipeline, and so before any task. */
export function hasBegun(run: PipelineRun): boolean {
  return run.status?.startTime !== undefined || outcomeOf(run) !== undefined;
}

/** No condition: upstream's clients take any first reason but `Running` for the end. */
export function waitingStatus(
  { status }: InternalRequest,
  waiting: Waiting,
): InternalRequestStatus {
  return { ...status, waiting: { ...waiting, message: truncate(waiting.message, MAX_NOTE_BYTES) } };
}

export function rejectedStatus(
  request: InternalRequest,
  refusal: string,
  now: Date,
): InternalRequestStatus {
  return withPhase(request, { reason: 'Rejected', message: refusal }, now);
}

/** The status that mirrors a run. An outcome and its results always travel together. */
export function trackedStatus(
  request: InternalRequest,
  run: PipelineRun,
  taskRuns: readonly TaskRun[],
  now: Date,
): InternalRequestStatus {
  const started = {
    startTime: request.status?.startTime ?? timestamp(now),
    pipelineRun: keyOf(run),
  };
  const outcome = outcomeOf(run);
  const observedGeneration = builtFrom(run);
  const message =
    (observedGeneration ?? Infinity) < (request.metadata.generation ?? 0)
      ? 'The spec was edited after the pipeline had started, and the edit did not reach it.'
      : '';
  const inPhase = (reason: Phase['reason'], text = message): InternalRequestStatus =>
    withPhase(
      request,
      { reason, message: text, ...(observedGeneration && { observedGeneration }) },
      now,
    );
  if (!outcome) return { ...inPhase('Running'), ...started };

  const status =
    outcome.status === 'True'
      ? inPhase('Succeeded')
      : inPhase('Failed', failureMessage(outcome, taskRuns));
  return { ...status, ...started, completionTime: timestamp(now), ...resultsOf(run) };
}

export function lostStatus(request: InternalRequest, now: Date): InternalRequestStatus {
  const message =
    'The PipelineRun was deleted before its outcome was recorded. The pipeline may have done some or all of its work, so it is not run again: check, then create a new request.';
  return failedStatus(request, message, now);
}

export function expiredStatus(request: InternalRequest, now: Date): InternalRequestStatus {
  const cause = request.status?.waiting ? ` ${request.status.waiting.message}` : '';
  const message = `The request waited longer than its timeout of ${timeoutOf(request)}, so nothing was run. Create a new one.${cause}`;
  return failedStatus(request, message, now);
}

/** The tasks that a failed request's message names. */
export function failedTasksOf(request: InternalRequest): string[] {
  const message = findCondition(request.status?.conditions, 'Succeeded')?.message ?? '';
  return [...new Set([...message.matchAll(FAILED_TASK_LINE)].map(([, task = '']) => task))];
}

function failedStatus(request: InternalRequest, message: string, now: Date): InternalRequestStatus {
  const status = withPhase(request, { reason: 'Failed', message }, now);
  return { ...status, completionTime: timestamp(now) };
}

interface Phase {
  readonly reason: Exclude<RequestPhase, 'Waiting'>;
  readonly message: string;
  readonly observedGeneration?: number;
}

function withPhase(request: InternalRequest, phase: Phase, now: Date): InternalRequestStatus {
  const { waiting, ...status } = request.status ?? {};
  const conditions = setCondition(
    status.conditions,
    { type: 'Succeeded', status: phase.reason === 'Succeeded' ? 'True' : 'False', ...phase },
    now,
  );
  return { ...status, conditions };
}

function resultsOf({ status }: PipelineRun): Pick<InternalRequestStatus, 'results'> {
  const results = (status?.results ?? []).map(
    ({ name, value }) => [name, typeof value === 'string' ? value : JSON.stringify(value)] as const,
  );
  return results.length > 0 ? { results: Object.fromEntries(results) } : {};
}

/** Tekton's own outcome, which is often just a count of tasks, then a line for each that failed. */
function failureMessage(outcome: RunCondition, taskRuns: readonly TaskRun[]): string {
  const tasks = taskRuns.flatMap((taskRun) => {
    const ofTask = outcomeOf(taskRun);
    if (ofTask?.status !== 'False') return [];
    const { name, labels } = taskRun.metadata;
    return `Task "${labels?.['tekton.dev/pipelineTask'] ?? name}" failed: ${describe(ofTask)}`;
  });
  const lines = [describe(outcome), ...tasks.sort()];
  // Each line has an equal share, so that a long one hides no other.
  const share = Math.max(MIN_LINE_BYTES, Math.floor(MAX_MESSAGE_BYTES / lines.length) - 1);
  return lines.map((line) => truncate(line, share)).join('\n');
}

/** Always one line. */
function describe({ reason, message }: RunCondition): string {
  const text = [reason, message].filter(Boolean).join(': ').replace(/\s+/g, ' ').trim();
  return text || 'Tekton gave no reason';
}
