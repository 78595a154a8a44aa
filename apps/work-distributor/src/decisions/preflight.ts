import { type PreflightStatus, RETRY_ANNOTATION, type WorkBundle } from '@keelson/api-keelson';
import type { CallError, PipelineCall, PipelineProgress, PipelineSpec } from '@keelson/bus';
import { keyOf, type Stored, timestamp, truncate } from '@keelson/kube';
import { digest } from '@keelson/manifestwork';
import type { Verdict } from './verdict.ts';

const MAX_MESSAGE_BYTES = 2048;

export interface Run {
  readonly retry: string | undefined;
  /** Set once its request is known to exist. */
  readonly startedAt?: string;
}

/** The run to start or to ask about. None once it has passed, or has failed under this retry. */
export function runToFollow(
  record: PreflightStatus | undefined,
  retry: string | undefined,
): Run | undefined {
  if (record?.outcome === 'Running') return { retry: record.retry, startedAt: record.startedAt };
  if (!record || (record.outcome === 'Failed' && record.retry !== retry)) return { retry };
  return undefined;
}

/** The same run always gives the same key, so a call that is sent twice starts one pipeline. */
export function callFor(
  bundle: Stored<WorkBundle>,
  spec: PipelineSpec,
  run: Run,
  revision: string,
): PipelineCall {
  const ours = { 'keelson-bundle': keyOf(bundle), 'keelson-revision': revision };
  return {
    key: digest([bundle.metadata.uid, revision, run.retry ?? null]),
    started: run.startedAt !== undefined,
    spec: { ...spec, params: { ...spec.params, ...ours } },
  };
}

export function recordOf(progress: PipelineProgress, run: Run, now: Date): PreflightStatus {
  const { name, phase } = progress;
  const start = { request: name, retry: run.retry, startedAt: run.startedAt ?? timestamp(now) };
  if (phase === 'Running') return { ...start, outcome: 'Running' };
  const ended = { ...start, finishedAt: timestamp(now) };
  if (phase === 'Succeeded') return { ...ended, outcome: 'Succeeded' };
  const message =
    phase === 'Vanished' ? 'It was deleted before its end was seen' : progress.message;
  return { ...ended, outcome: 'Failed', message: truncate(message, MAX_MESSAGE_BYTES) };
}

/** Nothing, once the way is clear. */
export function preflightVerdict(record: PreflightStatus): Verdict | undefined {
  const request = `InternalRequest ${record.request ?? ''}`;
  switch (record.outcome) {
    case 'Succeeded':
      return undefined;
    case 'Running':
      return {
        state: 'Reconciling',
        reason: 'PreflightRunning',
        message: `Waiting for ${request}`,
      };
    case 'Failed': {
      const message = `${request} failed: ${record.message ?? ''}. Change the ${RETRY_ANNOTATION} annotation to run it again`;
      return { state: 'Stalled', reason: 'PreflightFailed', message };
    }
  }
}

export function unreachable({ reason, message }: CallError, cluster: string): Verdict {
  const cause = `Cannot run the preflight on ${cluster}: ${message}`;
  return reason === 'BusUnavailable' || reason === 'ServiceUnavailable'
    ? { state: 'Reconciling', reason: 'PreflightUnreachable', message: cause }
    : { state: 'Stalled', reason: 'PreflightRefused', message: cause };
}
