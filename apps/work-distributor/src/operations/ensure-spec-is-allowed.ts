import { WorkBundle } from '@keelson/apis/keelson';
import { keyOf } from '@keelson/kube';
import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { bundleState } from '../pass.ts';
import { stall } from '../report.ts';
import type { Services } from '../services.ts';

/**
 * Stalls a bundle that is invalid, or names no allowed executor. The hub's webhook sees only our
 * own account, so it cannot hold a tenant to an executor.
 */
export function ensureSpecIsAllowed(services: Services): Task {
  const allowed = services.settings.allowedExecutor;
  return operation('ensureSpecIsAllowed', (context) => {
    const { spec } = context.state.get(bundleState);
    const problem = WorkBundle.validate?.({ spec });
    if (problem) return stall(services, { reason: 'InvalidSpec', message: problem }, context);

    const executor = spec.executor && keyOf(spec.executor.subject.serviceAccount);
    if (allowed.length === 0 || (executor && allowed.includes(executor))) {
      return continueProcessing();
    }
    const message = `Set spec.executor to one of the ServiceAccounts that this installation allows: ${allowed.join(', ')}`;
    return stall(services, { reason: 'ExecutorNotAllowed', message }, context);
  });
}
