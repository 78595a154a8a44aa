import { removeCondition, setCondition, type StatusCondition } from '@keelson/kube';
import type { Policy } from '../policy-groups.ts';
import { MARK_CONTESTED } from './affected.ts';
import type { Assessment } from './assessment.ts';
import { enforcementOf, type WriteResults } from './enforcement.ts';

/** `contest` says that we have stopped marking the policy's target, and why. */
export function policyStatus(
  assessment: Assessment,
  written: WriteResults,
  contest?: string,
): NonNullable<Policy['status']> {
  const { acceptance, policy, nowMs } = assessment;
  const { metadata, status } = policy.object;
  let conditions = status?.conditions;
  const set = (condition: Omit<StatusCondition, 'lastTransitionTime'>): void => {
    conditions = setCondition(conditions, condition, new Date(nowMs));
  };

  const enforcement = enforcementOf(assessment, written);
  if (acceptance.accepted) {
    const message = 'TLSPolicy has been accepted';
    set({ type: 'Accepted', status: 'True', reason: 'Accepted', message });
    set({ type: 'Enforced', ...enforcement });
  } else {
    conditions = removeCondition(conditions, 'Enforced');
    set({ type: 'Accepted', ...enforcement });
  }
  if (contest)
    set({ type: MARK_CONTESTED, status: 'True', reason: 'AnotherWriter', message: contest });
  else conditions = removeCondition(conditions, MARK_CONTESTED);
  return { conditions, observedGeneration: metadata.generation };
}
