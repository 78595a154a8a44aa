import type { ControllerDefinition } from '@keelson/operator';
import { workflow } from '@keelson/tasks';
import { ensureCertificatesAreApplied } from './operations/ensure-certificates-are-applied.ts';
import { ensureOrphansAreDeleted } from './operations/ensure-orphans-are-deleted.ts';
import { ensurePoliciesAreReported } from './operations/ensure-policies-are-reported.ts';
import { ensurePoliciesAreValidated } from './operations/ensure-policies-are-validated.ts';
import { ensureRouteIsMarked } from './operations/ensure-route-is-marked.ts';
import { ensureTargetsAreMarked } from './operations/ensure-targets-are-marked.ts';
import { inLockedScope } from './operations/in-locked-scope.ts';
import type { Service } from './service.ts';

const backoff = { firstMs: 50, maxMs: 60_000 };

/** One pass settles one scope: a Gateway, its policies and its Certificates, and any rivals. */
export function policyController(service: Service): ControllerDefinition {
  return {
    name: 'tlspolicy',
    triggers: [service.watched.trigger('scopes')],
    backoff,
    task: inLockedScope(
      service,
      workflow('tlspolicy', {
        precondition: ensurePoliciesAreValidated(service),
        tasks: [ensureCertificatesAreApplied(service), ensureOrphansAreDeleted(service)],
        postcondition: workflow('ensureStatusIsCurrent', {
          tasks: [ensurePoliciesAreReported(service), ensureTargetsAreMarked(service)],
        }),
      }),
    ),
  };
}

/** Routes have their own queue: one may hang off many Gateways, and must not tie them together. */
export function routeController(service: Service): ControllerDefinition {
  return {
    name: 'route',
    triggers: [service.watched.trigger('routes')],
    backoff,
    task: ensureRouteIsMarked(service),
  };
}
