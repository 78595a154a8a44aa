import { ApiError, isInvalid, isStale } from '@keelson/kube';
import {
  asError,
  causesOf,
  joinErrors,
  type Outcome,
  requeueWithError,
  type RuntimeContext,
  stateKey,
} from '@keelson/tasks';
import { NotOursError } from './ownership.ts';
import type { Readiness } from './readiness.ts';
import { InvalidSpecError, TerminalError } from './terminal-error.ts';

/** Why passes fail, in the words of a condition. */
export interface Failure extends Pick<Readiness, 'message'> {
  readonly state: 'Stalled' | 'Reconciling';
  readonly reason: (typeof FAILURE_REASONS)[number];
}

export const FAILURE_REASONS = [
  'InvalidSpec',
  'ObjectNotOurs',
  'WriteRefused',
  'TerminalError',
  'KeepsFailing',
] as const;

/** Set by `load`. It is told of a failure, or of a pass that ended without one. */
export const reporterKey =
  stateKey<(failure: Failure | undefined, context: RuntimeContext) => Promise<void>>('reporter');

/** Most failures pass sooner, and reporting them would only make the status flap. */
const REPORT_RETRIES_AFTER_MS = 10_000;

/** Tells the subject of a pass how it ended. A report that cannot be written is tried again. */
export async function reportOutcome(
  outcome: Outcome,
  failingForMs: number,
  context: RuntimeContext,
): Promise<Outcome> {
  const errors = outcome.kind === 'error' ? [outcome.error] : [];
  const [failure] = errors.map((error) => failureOf(error, failingForMs));
  if (errors.length > 0 && !failure) return outcome;
  try {
    await context.state.find(reporterKey)?.(failure, context);
    return outcome;
  } catch (error) {
    return requeueWithError(joinErrors([...errors, asError(error)]));
  }
}

/** Nothing for an error that the next attempt may well mend. */
export function failureOf(error: Error, failingForMs: number): Failure | undefined {
  const causes = causesOf(error);
  for (const cause of causes) {
    const reason = stallingReason(cause);
    if (reason) return { state: 'Stalled', reason, message: cause.message };
  }
  if (failingForMs < REPORT_RETRIES_AFTER_MS || causes.every(isStale)) return undefined;
  // Any other error may quote a secret, and more people can read a status than a log.
  const refusal = causes.find((cause) => cause instanceof ApiError);
  const message = refusal?.message ?? "Reconciling keeps failing: see the operator's log";
  return { state: 'Reconciling', reason: 'KeepsFailing', message };
}

function stallingReason(cause: Error): Failure['reason'] | undefined {
  if (cause instanceof InvalidSpecError) return 'InvalidSpec';
  if (cause instanceof TerminalError) return 'TerminalError';
  if (cause instanceof NotOursError) return 'ObjectNotOurs';
  return isInvalid(cause) ? 'WriteRefused' : undefined;
}
