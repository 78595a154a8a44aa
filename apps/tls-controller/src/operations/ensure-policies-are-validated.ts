import { action, fromKey, type Task } from '@keelson/tasks';
import { planScope } from '../decisions/plan.ts';
import type { Service } from '../service.ts';
import { planKey, scopeKey } from '../state.ts';

/**
 * Judges each policy of the scope (target, conflicts, issuer kind, issuer present), and plans what
 * follows from that. A rejected policy is a result, not an error: the later steps still run.
 */
export function ensurePoliciesAreValidated({ watched }: Service): Task {
  return action(
    'ensurePoliciesAreValidated',
    fromKey(scopeKey, (scope) => planScope(watched.facts(), scope)),
    { register: { key: planKey } },
  );
}
