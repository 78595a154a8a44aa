import type { TLSPolicySpec } from '@keelson/api-kuadrant';
import { keyOf } from '@keelson/kube';
import { parentListener, policyIssuer, policyTarget, type Graph } from '../graph/links.ts';
import { bySeniority, type PolicyNode, type TargetNode } from '../graph/nodes.ts';
import { policyGroupOf } from '../policy-groups.ts';
import { gatewayOf } from './attachment.ts';
import type { Dependency, Facts } from './facts.ts';
import { issuerKindOf } from './issuer-ref.ts';
import { limitsBrokenBy } from './policy-limits.ts';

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
  const { metadata, spec } = policy.object;
  if (!spec)
    return reject('Invalid', 'TLSPolicy is invalid: spec needs a targetRef and an issuerRef');

  const [target] = graph.children(policy, policyTarget);
  if (!target) {
    return reject('TargetNotFound', `TLSPolicy target ${spec.targetRef.name} was not found`);
  }
  if (isDetached(graph, target)) {
    const message = `TLSPolicy target ${spec.targetRef.name} is not attached: its Gateway must exist, and allow it in spec.allowedListeners`;
    return reject('TargetNotFound', message);
  }
  const senior = seniorPolicyOn(graph, target);
  if (senior && senior.id !== policy.id) {
    const message = `TLSPolicy is conflicted by ${keyOf(senior.object)}: conflicting policy`;
    return reject('Conflicted', message);
  }

  const problems = limitsBrokenBy(spec, policyGroupOf(policy.object));
  const issuerKind = issuerKindOf(spec.issuerRef);
  const lacksIssuer = issuerKind !== undefined && graph.children(policy, policyIssuer).length === 0;
  if (problems.length === 0 && !lacksIssuer) return { accepted: true, spec };
  const namespace = issuerKind === 'Issuer' ? metadata.namespace : undefined;
  const message =
    problems.length > 0
      ? `TLSPolicy is invalid: ${problems.join('; ')}`
      : `TLSPolicy target is invalid: unable to find issuer: there is no ${issuerKind} ${keyOf({ namespace, name: spec.issuerRef.name })}`;
  return { ...reject('Invalid', message), ...(lacksIssuer && { lacksIssuer }) };
}

export function missingDependencies(missing: readonly Dependency[]): Rejection {
  const message = `[${missing.join(', ')}] is not installed; the policy takes effect as soon as it is`;
  return reject('MissingDependency', message);
}

/** Of the policies attached to this very target, the one that puts the others in conflict. */
export function seniorPolicyOn(graph: Graph, target: TargetNode): PolicyNode | undefined {
  return graph.parents(target, policyTarget).sort(bySeniority)[0];
}

/** A ListenerSet that no Gateway has taken in, or a listener of one. */
export function isDetached(graph: Graph, target: TargetNode): boolean {
  if (target.object.kind !== 'ListenerSet') return false;
  const [set] = target.kind === 'Listener' ? graph.parents(target, parentListener) : [target];
  return set?.kind !== 'ListenerSet' || !gatewayOf(graph, set);
}

function reject(reason: Rejection['reason'], message: string): Rejection {
  return { accepted: false, reason, message };
}
