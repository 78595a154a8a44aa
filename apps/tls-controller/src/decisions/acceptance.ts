import type { TLSPolicySpec } from '@keelson/api-kuadrant';
import { keyOf } from '@keelson/kube';
import { policyIssuer, policyTarget, type Graph } from '../graph/links.ts';
import {
  bySeniority,
  type GatewayNode,
  type ListenerNode,
  type PolicyNode,
} from '../graph/nodes.ts';
import { issuerKindOf } from './issuer-ref.ts';
import { limitsBrokenBy } from './policy-limits.ts';

export type Dependency = 'Gateway API' | 'Cert Manager';

/** All that a decision may look at. */
export interface Facts {
  readonly graph: Graph;
  readonly missing: readonly Dependency[];
}

export interface Rejection {
  readonly accepted: false;
  readonly reason: 'MissingDependency' | 'TargetNotFound' | 'Conflicted' | 'Invalid';
  readonly message: string;
  readonly lacksIssuer?: true;
}

export type Acceptance = Rejection | { readonly accepted: true; readonly spec: TLSPolicySpec };

/** Worked out from the graph alone, never from a stored status. The first failing check decides. */
export function acceptanceOf({ graph, missing }: Facts, policy: PolicyNode): Acceptance {
  if (missing.length > 0) return missingDependencies(missing);
  const { spec } = policy.object;
  if (!spec)
    return reject('Invalid', 'TLSPolicy is invalid: spec needs a targetRef and an issuerRef');

  const [target] = graph.children(policy, policyTarget);
  if (!target) {
    return reject('TargetNotFound', `TLSPolicy target ${spec.targetRef.name} was not found`);
  }
  const senior = seniorPolicyOn(graph, target);
  if (senior && senior.id !== policy.id) {
    const message = `TLSPolicy is conflicted by ${keyOf(senior.object)}: conflicting policy`;
    return reject('Conflicted', message);
  }

  const problems = limitsBrokenBy(spec);
  const lacksIssuer =
    issuerKindOf(spec.issuerRef) !== undefined && graph.children(policy, policyIssuer).length === 0;
  if (problems.length === 0 && !lacksIssuer) return { accepted: true, spec };
  const message =
    problems.length > 0
      ? `TLSPolicy is invalid: ${problems.join('; ')}`
      : 'TLSPolicy target is invalid: unable to find issuer';
  return { ...reject('Invalid', message), ...(lacksIssuer && { lacksIssuer }) };
}

export function missingDependencies(missing: readonly Dependency[]): Rejection {
  const message = `[${missing.join(', ')}] is not installed; the policy takes effect as soon as it is`;
  return reject('MissingDependency', message);
}

/** Of the policies attached to this very target, the one that puts the others in conflict. */
export function seniorPolicyOn(
  graph: Graph,
  target: GatewayNode | ListenerNode,
): PolicyNode | undefined {
  return graph.parents(target, policyTarget).sort(bySeniority)[0];
}

function reject(reason: Rejection['reason'], message: string): Rejection {
  return { accepted: false, reason, message };
}
