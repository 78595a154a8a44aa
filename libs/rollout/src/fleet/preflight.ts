import {
  type PreflightStatus,
  RETRY_ANNOTATION,
  type WorkBundle,
  type WorkBundleStatus,
} from '@keelson/api-keelson';
import type { CallError, PipelineCall, PipelineProgress, PipelineSpec } from '@keelson/bus';
import { findCondition, keyOf, timestamp, truncate } from '@keelson/kube';
import { digest } from '@keelson/manifestwork';
import type { Hold } from '../cluster/row/cause.ts';
import type { Answer } from '../cluster/row/facts.ts';
import { currentRevision, noteOnRevision } from './history.ts';

const MAX_MESSAGE_BYTES = 2048;
const POLL_MS = 1000;
/** A refusal is mended on the other cluster, where no watch of ours would see it. */
const REFUSED_POLL_MS = 30_000;

export type PreflightReply = PipelineProgress | CallError;

export interface PreflightCall {
  readonly about: string;
  readonly cluster: string;
  readonly request: PipelineCall;
}

interface Judgement {
  readonly status: WorkBundleStatus;
  readonly hold?: Hold | undefined;
  readonly call?: PreflightCall;
  readonly dueAtMs?: number;
}

interface Run {
  readonly retry: string | undefined;
  /** Set once its request is known to exist. */
  readonly startedAt?: string;
}

/** Has the pipeline run once for the current revision, and holds the bundle until it has succeeded. */
export function judgePreflight(
  bundle: WorkBundle,
  status: WorkBundleStatus,
  last: Answer<PreflightReply> | undefined,
  nowMs: number,
): Judgement {
  const { preflight } = bundle.spec;
  if (!preflight) return { status };
  const record = currentRevision(status)?.preflight;
  const run = runToFollow(record, status.lastHandledRetry);
  if (!run) return { status, hold: record && holdOf(record) };

  const { cluster } = preflight;
  const request = callFor(bundle, preflight.request, run, status.revision ?? '');
  const call = { about: `${request.key} ${bundle.metadata.generation ?? 0}`, cluster, request };
  if (last?.about !== call.about) {
    return { status, hold: lastWord(bundle, status) ?? running(record, cluster), call };
  }

  const { result, answeredAtMs } = last;
  const pollAfter = (delayMs: number): Pick<Judgement, 'call' | 'dueAtMs'> =>
    nowMs >= answeredAtMs + delayMs ? { call } : { dueAtMs: answeredAtMs + delayMs };
  if (result instanceof Error) {
    const hold = unreachable(result, cluster);
    return { status, hold, ...pollAfter(hold.state === 'Stalled' ? REFUSED_POLL_MS : POLL_MS) };
  }
  const next = recordOf(result, run, new Date(answeredAtMs));
  const noted = noteOnRevision(status, { preflight: next });
  // A retry that was asked for during a run follows as soon as that has failed.
  if (next.outcome !== 'Running') return judgePreflight(bundle, noted, undefined, nowMs);
  if (!run.startedAt) return judgePreflight(bundle, noted, last, nowMs);
  return { status: noted, hold: holdOf(next), ...pollAfter(POLL_MS) };
}

/** The run to start or to ask about. None once it has passed, or has failed under this retry. */
function runToFollow(
  record: PreflightStatus | undefined,
  retry: string | undefined,
): Run | undefined {
  if (record?.outcome === 'Running') return { retry: record.retry, startedAt: record.startedAt };
  if (!record || (record.outcome === 'Failed' && record.retry !== retry)) return { retry };
  return undefined;
}

/** The same run always gives the same key, so a call that is sent twice starts one pipeline. */
function callFor(bundle: WorkBundle, spec: PipelineSpec, run: Run, revision: string): PipelineCall {
  const ours = { 'keelson-bundle': keyOf(bundle), 'keelson-revision': revision };
  return {
    key: digest([bundle.metadata.uid, revision, run.retry ?? null]),
    started: run.startedAt !== undefined,
    spec: { ...spec, params: { ...spec.params, ...ours } },
  };
}

function recordOf(progress: PipelineProgress, run: Run, now: Date): PreflightStatus {
  const { name, phase } = progress;
  const start = { request: name, retry: run.retry, startedAt: run.startedAt ?? timestamp(now) };
  if (phase === 'Running') return { ...start, outcome: 'Running' };
  const ended = { ...start, finishedAt: timestamp(now) };
  if (phase === 'Succeeded') return { ...ended, outcome: 'Succeeded' };
  const message =
    phase === 'Vanished' ? 'It was deleted before its end was seen' : progress.message;
  return { ...ended, outcome: 'Failed', message: truncate(message, MAX_MESSAGE_BYTES) };
}

function holdOf(record: PreflightStatus): Hold | undefined {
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

function running(record: PreflightStatus | undefined, cluster: string): Hold | undefined {
  if (record?.outcome === 'Running') return holdOf(record);
  const message = `Starting the preflight on ${cluster}`;
  return { state: 'Reconciling', reason: 'Progressing', message };
}

function unreachable({ reason, message }: CallError, cluster: string): Hold {
  const cause = `Cannot run the preflight on ${cluster}: ${message}`;
  return reason === 'BusUnavailable' || reason === 'ServiceUnavailable'
    ? { state: 'Reconciling', reason: 'PreflightUnreachable', message: cause }
    : { state: 'Stalled', reason: 'PreflightRefused', message: cause };
}

/** After a restart, a failed call that the status tells of stands until the next one has ended. */
function lastWord(
  { metadata, status: stored }: WorkBundle,
  status: WorkBundleStatus,
): Hold | undefined {
  const ready = findCondition(stored?.conditions, 'Ready');
  if (!ready || ready.observedGeneration !== metadata.generation) return undefined;
  if (stored?.revision !== status.revision) return undefined;
  const { reason, message } = ready;
  if (reason === 'PreflightUnreachable') return { state: 'Reconciling', reason, message };
  return reason === 'PreflightRefused' ? { state: 'Stalled', reason, message } : undefined;
}
