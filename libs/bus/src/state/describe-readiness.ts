import {
  findCondition,
  isConditionTrue,
  type KubeObject,
  type StatusCondition,
} from '@keelson/kube';
import type { Description } from '../wire/state.ts';

/** For `announce`: an object whose conditions come from `setReadiness`. Its messages go on the bus. */
export function describeReadiness({
  metadata,
  status,
}: KubeObject & {
  status?: { conditions?: readonly StatusCondition[] | undefined } | undefined;
}): Description | undefined {
  const conditions = status?.conditions;
  const ready = findCondition(conditions, 'Ready');
  if (!ready) return undefined;
  if (metadata.deletionTimestamp && ready.status === 'True') {
    return { health: 'Progressing', reason: 'Deleting', message: 'It is being deleted' };
  }
  if (ready.observedGeneration !== metadata.generation) {
    const message = 'The spec has changed, and the status has yet to follow';
    return { health: 'Progressing', reason: 'Reconciling', message };
  }
  const notReady = isConditionTrue(conditions, 'Stalled') ? 'Failing' : 'Progressing';
  const health = ready.status === 'True' ? 'Ready' : notReady;
  return { health, reason: ready.reason, message: ready.message, conditions };
}
