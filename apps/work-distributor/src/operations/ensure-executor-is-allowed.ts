import { keyOf } from '@keelson/kube';
import { continueProcessing, operation, type Task } from '@keelson/tasks';
import type { Service } from '../service.ts';
import { bundleKey } from '../state.ts';
import { stall } from '../write-status.ts';

/**
 * Stalls a bundle that names no allowed executor. The hub's webhook sees only our own account, so
 * it cannot hold a tenant to one.
 */
export function ensureExecutorIsAllowed(service: Service): Task {
  const allowed = service.settings.allowedExecutor;
  return operation('ensureExecutorIsAllowed', (context) => {
    if (allowed.length === 0) return continueProcessing();
    const { executor } = context.state.get(bundleKey).spec;
    if (executor && allowed.includes(keyOf(executor.subject.serviceAccount))) {
      return continueProcessing();
    }
    const message = `Set spec.executor to one of the ServiceAccounts that this installation allows: ${allowed.join(', ')}`;
    return stall(service, { reason: 'ExecutorNotAllowed', message }, context);
  });
}
