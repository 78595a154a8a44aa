import type { Description } from '@keelson/bus';
import { findCondition } from '@keelson/kube';
import { ISSUES_PREFIX } from './decisions/enforcement.ts';
import { isOnlyWaiting } from './decisions/readiness.ts';
import type { Policy } from './policy-groups.ts';

/** How a policy stands, going by its status. It is Ready only while Enforced for its present spec. */
export function describePolicy({ metadata, spec, status }: Policy): Description | undefined {
  const conditions = status?.conditions;
  const deciding = findCondition(conditions, 'Enforced') ?? findCondition(conditions, 'Accepted');
  if (!deciding) return undefined;

  const target = spec?.targetRef.kind === 'ListenerSet' ? 'listenerSet' : 'gateway';
  const common = { conditions, details: spec && { [target]: spec.targetRef.name } };
  if (metadata.deletionTimestamp) {
    return {
      ...common,
      health: 'Progressing',
      reason: 'Deleting',
      message: 'TLSPolicy is being deleted',
    };
  }
  if (status?.observedGeneration !== metadata.generation) {
    const message = 'TLSPolicy has changed, and its status has yet to follow';
    return { ...common, health: 'Progressing', reason: 'Reconciling', message };
  }
  const { type, reason, message } = deciding;
  if (type === 'Enforced' && deciding.status === 'True') {
    return { ...common, health: 'Ready', reason, message };
  }
  const health = isOnlyWaiting(message.replace(ISSUES_PREFIX, '')) ? 'Progressing' : 'Failing';
  return { ...common, health, reason, message };
}
