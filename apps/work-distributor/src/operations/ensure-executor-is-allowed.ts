import { keyOf } from '@keelson/kube';
import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { bundleState } from '../pass.ts';
import { stall } from '../report.ts';
import type { Services } from '../services.ts';

/**
 * Stalls a bundle that names no allowed executor. The hub's webhook sees only our own account, so
 * it cannot hold a tenant to one.
 */
export function ensureExecutorIsAllowed(services: Services): Task {
  const allowed = services.settings.allowedExecutor;
  return operation('ensureExecutorIsAllowed', (context) => {
    if (allowed.length === 0) return continueProcessing();
    const { executor } = context.state.get(bundleState).spec;
    if (executor && allowed.includes(keyOf(executor.subject.serviceAccount))) {
      return continueProcessing();
    }
    const message = `Set spec.executor to one of the ServiceAccounts that this installation allows: ${allowed.join(', ')}`;
    return stall(services, { reason: 'ExecutorNotAllowed', message }, context);
  });
}
