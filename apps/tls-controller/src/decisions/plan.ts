import type { Gateway } from '@keelson/api-gateway';
import type { Stored } from '@keelson/kube';
import type { Scope } from '../graph/scope.ts';
import type { Facts } from './acceptance.ts';
import { gatewayStatus } from './affected.ts';
import { assess, type Assessment } from './assessment.ts';
import { planCertificates, type CertificatePlan } from './certificate-plan.ts';

export interface Plan extends CertificatePlan {
  readonly assessments: readonly Assessment[];
  readonly gateways: readonly { gateway: Stored<Gateway>; status: Gateway['status'] }[];
}

/** Every decision about a scope, taken at one instant: the graph moves on while we write. */
export function planScope(facts: Facts, scope: Scope): Plan {
  const certificates = planCertificates(facts, scope);
  return {
    ...certificates,
    assessments: scope.policies.map((policy) => assess(facts, certificates, policy)),
    gateways: scope.gateways.map((node) => ({
      gateway: node.object,
      status: gatewayStatus(facts, node),
    })),
  };
}
