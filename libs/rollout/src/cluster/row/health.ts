import {
  type Cause,
  DEADLINE_EXCEEDED,
  GATE_NOT_READY,
  GATE_UNREACHABLE,
  UNAVAILABLE,
} from './cause.ts';
import type { Call, ClusterFacts, Terms } from './facts.ts';
import { causeOf, type Row, type Turn } from './row.ts';

/** An announcement prompts a call sooner, but one may be lost. */
const GATE_POLL_MS = 5000;

export type Health =
  | { readonly state: 'Healthy'; readonly asOfMs: number }
  /** An answer or a watch event is on its way, and until then the last word stands. */
  | { readonly state: 'Awaited' }
  /** `Unknown` is no success, and no proof of harm either. */
  | { readonly state: 'Progressing' | 'Unknown' | 'Failed' | 'Held'; readonly cause: Cause };

export interface Checkup {
  readonly health: Health;
  readonly call?: Call;
  readonly dueAtMs?: number;
}

/** The health of a cluster that has its turn: that of its works, and then that of its gates. */
export function checkUp(
  { previous, turn }: { readonly previous: Row | undefined; readonly turn: Turn },
  facts: ClusterFacts,
  terms: Terms,
  nowMs: number,
): Checkup {
  if (!facts.progress) return { health: { state: 'Awaited' } };
  const { state, reason, message, version } = facts.progress;
  const cause = { reason, message };
  if (state === 'Failed' || state === 'Held' || state === 'Unknown') {
    return { health: { state, cause } };
  }
  const isOnline = facts.presence === 'Available';
  // An offline agent's last word is all there is, and it is not enough to pass on.
  if (!isOnline && !turn.passed) return { health: { state: 'Progressing', cause: UNAVAILABLE } };
  if (state === 'Progressing') return { health: { state, cause: writeFailureOf(facts) ?? cause } };

  const healthy: Checkup = { health: { state: 'Healthy', asOfMs: nowMs } };
  // What a cluster has passed stands through a repair, but not once a gate may have said no.
  const reasonBefore = causeOf(previous)?.reason ?? '';
  const isDone =
    turn.passed && ![GATE_NOT_READY, GATE_UNREACHABLE, DEADLINE_EXCEEDED].includes(reasonBefore);
  if (!terms.hasGates || (isDone && !facts.gateAlarm)) return healthy;

  const answer = facts.gates?.about === version ? facts.gates : undefined;
  const call: Call = { to: 'gates', about: version };
  const dueAtMs = (answer?.answeredAtMs ?? -Infinity) + GATE_POLL_MS;
  if (!answer || nowMs >= dueAtMs) return { health: { state: 'Awaited' }, call };
  const { result, askedAtMs } = answer;
  // Only a no takes back what a cluster has passed.
  if (isDone && result.says !== 'No') return { ...healthy, dueAtMs };
  if (result.says !== 'Yes') {
    const said = { reason: result.reason, message: result.message };
    return {
      health: { state: result.says === 'No' ? 'Progressing' : 'Unknown', cause: said },
      dueAtMs,
    };
  }
  // A yes from before the soak was over cannot end it.
  const soakEndsMs = (turn.healthySinceMs ?? Infinity) + terms.soakMs;
  const isEarly = !turn.passed && askedAtMs < soakEndsMs && nowMs >= soakEndsMs;
  return { health: { state: 'Healthy', asOfMs: askedAtMs }, ...(isEarly ? { call } : { dueAtMs }) };
}

export function writeFailureOf({ writeFailure }: ClusterFacts): Cause | undefined {
  const message = writeFailure?.message;
  return message === undefined ? undefined : { reason: 'WriteFailed', message };
}
