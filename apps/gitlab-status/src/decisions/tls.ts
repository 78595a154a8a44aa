import type { GitLabCondition } from '@keelson/api-gitlab';
import type { Observation } from '@keelson/bus';
import { keyOf } from '@keelson/kube';
import { quotable } from '../messages.ts';

const type = 'TLSReady';

/** What the bus knows of a TLSPolicy, as a condition. A service that has gone quiet proves nothing. */
export function tlsCondition(
  ref: { cluster?: string | undefined; namespace: string; name: string },
  observation: Observation,
): GitLabCondition<typeof type> {
  const policy = `TLSPolicy ${keyOf(ref)}${ref.cluster ? ` on ${ref.cluster}` : ''}`;
  if (observation.status === 'Absent') {
    const message = `${policy} does not exist, or has no status yet`;
    return { type, status: 'False', reason: 'PolicyNotFound', message };
  }
  if (observation.status === 'Unknown') {
    const message = `${policy} cannot be observed: ${observation.message}`;
    return { type, status: 'Unknown', reason: 'PolicyNotObserved', message };
  }
  const { health, reason, message: why } = observation.state;
  if (health === 'Ready') {
    return { type, status: 'True', reason: 'PolicyEnforced', message: `${policy} is enforced` };
  }
  if (health === 'Unknown') {
    const message = `${policy} cannot be judged (${quotable(reason)}): ${quotable(why)}`;
    return { type, status: 'Unknown', reason: 'PolicyNotObserved', message };
  }
  const message = `${policy} is not enforced (${quotable(reason)}): ${quotable(why)}`;
  return { type, status: 'False', reason: 'PolicyNotEnforced', message };
}
