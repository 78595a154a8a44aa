import { reconciledKey, type ControllerDefinition } from '@keelson/operator';
import { operation, runTask, stopProcessing, workflow } from '@keelson/tasks';
import { ScopeLocks } from './graph/scope-locks.ts';
import { ensureCertificates } from './operations/ensure-certificates.ts';
import { ensureOrphansDeleted } from './operations/ensure-orphans-deleted.ts';
import { ensureRouteMarked } from './operations/ensure-route-marked.ts';
import { ensureStatus } from './operations/ensure-status.ts';
import { ensureValidated } from './operations/ensure-validated.ts';
import { scopeKey, type Dependencies } from './operations/pass.ts';

const backoff = { firstMs: 50, maxMs: 60_000 };

/** One pass settles one scope: a Gateway, its policies and its Certificates, and any rivals. */
export function policyController(dependencies: Dependencies): ControllerDefinition {
  const steps = workflow('tls', {
    precondition: ensureValidated(dependencies),
    tasks: [ensureCertificates(dependencies), ensureOrphansDeleted(dependencies)],
    postcondition: ensureStatus(dependencies),
  });

  const { watched } = dependencies;
  const locks = new ScopeLocks(watched.graph);
  const task = operation('lock scope', async (context) => {
    const outcome = await locks.withScope(context.state.get(reconciledKey), (scope) => {
      context.state.set(scopeKey, scope);
      return runTask(steps, context);
    });
    return outcome ?? stopProcessing();
  });
  return { name: 'tlspolicy', triggers: [watched.trigger('scopes')], task, backoff };
}

/** Routes have their own queue: one may hang off many Gateways, and must not tie them together. */
export function routeController(dependencies: Dependencies): ControllerDefinition {
  return {
    name: 'route',
    triggers: [dependencies.watched.trigger('routes')],
    task: ensureRouteMarked(dependencies),
    backoff,
  };
}
