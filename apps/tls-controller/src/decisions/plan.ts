import type { Scope } from '../graph/scope.ts';
import { markingOf, type Marking } from './affected.ts';
import { assess, type Assessment } from './assessment.ts';
import { planCertificates, type CertificatePlan } from './certificate-plan.ts';
import type { Facts } from './facts.ts';
import { deadlinesOf } from './readiness.ts';

export interface Plan extends CertificatePlan {
  readonly assessments: readonly Assessment[];
  readonly markings: readonly Marking[];
  /** When the passing of time alone may next change the plan. */
  readonly recheckAtMs: number | undefined;
}

/** Every decision about a scope, taken at one instant: the graph moves on while we write. */
export function planScope(facts: Facts, scope: Scope): Plan {
  const certificates = planCertificates(facts, scope);
  const deadlines = certificates.wanted
    .flatMap(({ existing, pending }) => [
      ...(existing ? deadlinesOf(existing) : []),
      ...(pending ? [pending.dueMs] : []),
    ])
    .filter((atMs) => atMs > facts.nowMs);
  return {
    ...certificates,
    assessments: scope.policies.map((policy) => assess(facts, certificates, policy)),
    markings: scope.parents.map((parent) => markingOf(facts, parent)),
    recheckAtMs: deadlines.length > 0 ? Math.min(...deadlines) : undefined,
  };
}
