import { type ClusterStep, isAvailable } from '@keelson/rollout';
import { asError, type RuntimeContext } from '@keelson/tasks';
import { stepFor } from './cluster-step.ts';
import { type Sighting, UNAVAILABLE } from './decisions/progress.ts';
import type { Member } from './decisions/roster.ts';
import { askGates } from './gates.ts';
import type { Service } from './service.ts';
import { bundleKey, passKey, wakeBy } from './state.ts';
import { writeFailure } from './writes.ts';

/** State messages prompt a call sooner, but one may be lost. */
const GATE_POLL_MS = 5000;

/** Looks at the works of a cluster that has been given the current revision. */
export async function sightWorks(
  service: Service,
  { cluster, row }: Member,
  context: RuntimeContext,
): Promise<Sighting> {
  let step: ClusterStep;
  try {
    step = (await stepFor(service, cluster, context)).result;
  } catch (error) {
    // Writing to this cluster needs the same step, and takes care of trying again.
    context.signal.throwIfAborted();
    return { health: 'Unknown', reason: 'ReadFailed', message: asError(error).message };
  }
  const { state: health, reason, message } = step;
  if (health === 'Failed' || health === 'Held') return { health, reason, message };
  // An offline agent's last word is all there is, and it is not enough to pass on.
  if (!row.passed && !isAvailable(cluster)) return { health: 'Progressing', ...UNAVAILABLE };
  if (health === 'Healthy') return { health };
  return { health, reason, message, ...writeFailure(context.state.get(passKey), row.name) };
}

/**
 * Asks the gates of a cluster whose works are healthy. Every work of the fleet starts a pass, so an
 * answer is kept for a moment, but never past a change to the works, and never to pass a cluster on.
 */
export async function sightGates(
  { bus }: Service,
  { cluster, mayPass }: { cluster: string; mayPass: boolean },
  { state, signal }: RuntimeContext,
): Promise<Sighting> {
  const gates = state.get(bundleKey).spec.readinessGates ?? [];
  if (gates.length === 0) return { health: 'Healthy' };
  const pass = state.get(passKey);
  const memory = pass.memory.of(cluster);
  const inputs = memory.step?.inputs ?? '';

  const kept = memory.gates?.inputs === inputs ? memory.gates.result : undefined;
  if (kept && Date.now() < kept.expiresMs && !(mayPass && kept.answer.health === 'Healthy')) {
    wakeBy(pass, kept.expiresMs);
    return kept.answer;
  }

  const asking = { inputs, result: undefined };
  memory.gates = asking;
  const answer = await askGates(bus, gates, { cluster, signal });
  const expiresMs = Date.now() + GATE_POLL_MS;
  if (memory.gates === asking) memory.gates = { inputs, result: { answer, expiresMs } };
  if (!mayPass || answer.health !== 'Healthy') wakeBy(pass, expiresMs);
  return answer;
}
