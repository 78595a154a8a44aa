import type { ClusterStatus } from '@keelson/apis/keelson';
import { type ClusterStep, isAvailable } from '@keelson/manifests';
import { asError, type RuntimeContext } from '@keelson/tasks';
import { stepFor } from './cluster-step.ts';
import { askGates } from './gates.ts';
import type { Memo } from './memory.ts';
import { bundleState, passState, wakeBy } from './pass.ts';
import { type Sighting, UNAVAILABLE } from './rollout/progress.ts';
import type { Member } from './rollout/roster.ts';
import type { Services } from './services.ts';
import { writeFailure } from './writes.ts';

/** State messages prompt a call sooner, but one may be lost. */
const GATE_POLL_MS = 5000;

/** Looks at a cluster that has been given the current revision: its works first, then its gates. */
export async function sight(
  services: Services,
  { cluster, row }: Member,
  { soakEndsMs }: { soakEndsMs: number },
  context: RuntimeContext,
): Promise<Sighting> {
  const pass = context.state.get(passState);
  let step: Memo<ClusterStep>;
  try {
    step = await stepFor(services, cluster, context);
  } catch (error) {
    // Writing to this cluster needs the same step, and takes care of trying again.
    context.signal.throwIfAborted();
    return { health: 'Unknown', reason: 'ReadFailed', message: asError(error).message };
  }
  const { state: health, reason, message } = step.result;
  if (health === 'Failed' || health === 'Held') return { health, reason, message };
  // An offline agent's last word is all there is, and it is not enough to pass on.
  if (!row.passed && !isAvailable(cluster)) return { health: 'Progressing', ...UNAVAILABLE };
  if (health === 'Progressing') return { health, reason, message, ...writeFailure(pass, row.name) };
  return row.passed ? { health } : sightGates(services, row, { step, soakEndsMs }, context);
}

async function sightGates(
  { bus }: Services,
  { name: cluster }: ClusterStatus,
  { step: { inputs }, soakEndsMs }: { step: Memo<ClusterStep>; soakEndsMs: number },
  { state, signal }: RuntimeContext,
): Promise<Sighting> {
  const gates = state.get(bundleState).spec.readinessGates ?? [];
  if (gates.length === 0) return { health: 'Healthy' };
  const pass = state.get(passState);
  const memory = pass.memory.of(cluster);

  // Every work of the fleet starts a pass, so an answer is kept for a moment. A yes that lets the
  // cluster pass is always a new one.
  const kept = memory.gates?.inputs === inputs ? memory.gates.result : undefined;
  const mayPass = kept?.answer?.health === 'Healthy' && Date.now() >= soakEndsMs;
  if (kept?.answer && !mayPass && Date.now() < kept.askedAtMs + GATE_POLL_MS) {
    wakeBy(pass, kept.askedAtMs + GATE_POLL_MS);
    return kept.answer;
  }

  const askedAtMs = Date.now();
  const asking = { inputs, result: { askedAtMs } };
  memory.gates = asking;
  const answer = await askGates(bus, gates, { cluster, signal });
  if (memory.gates === asking) memory.gates = { inputs, result: { askedAtMs, answer } };
  wakeBy(pass, askedAtMs + GATE_POLL_MS);
  return answer;
}
