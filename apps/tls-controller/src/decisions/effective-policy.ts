import { listenerCertificate, parentListener, type Graph } from '../graph/links.ts';
import type { ListenerNode, PolicyNode, TargetNode } from '../graph/nodes.ts';
import { acceptanceOf, isDetached, seniorPolicyOn } from './acceptance.ts';
import { coversSet, gatewayOf } from './attachment.ts';
import type { Facts } from './facts.ts';
import { isOwnedBy } from './ownership.ts';

/**
 * The policy that has the say over a listener: the nearest one above it. That policy may be a
 * rejected one, and the listener's Certificates then stay exactly as they are.
 */
export function effectivePolicy(facts: Facts, listener: ListenerNode): PolicyNode | undefined {
  if (isDetached(facts.graph, listener)) return undefined;
  const policies = policiesOver(facts.graph, listener);
  const outermost = policies.pop();
  return policies.find((policy) => keepsListener(facts, policy, listener)) ?? outermost;
}

/** The target's own policy, its ListenerSet's, then its Gateway's, accepted or not. */
export function policiesOver(graph: Graph, target: TargetNode): PolicyNode[] {
  const own = seniorPolicyOn(graph, target);
  return [...(own ? [own] : []), ...inheritedBy(graph, target)];
}

function inheritedBy(graph: Graph, target: TargetNode): PolicyNode[] {
  if (target.kind === 'Gateway') return [];
  if (target.kind === 'Listener') {
    return graph.parents(target, parentListener).flatMap((parent) => policiesOver(graph, parent));
  }
  const gateway = gatewayOf(graph, target);
  const policy = gateway && seniorPolicyOn(graph, gateway);
  return policy && coversSet(graph, policy, target) ? [policy] : [];
}

/** Neither a missing issuer nor a typo in a working policy may switch a listener to another CA. */
function keepsListener(facts: Facts, policy: PolicyNode, listener: ListenerNode): boolean {
  const acceptance = acceptanceOf(facts, policy);
  if (acceptance.accepted || acceptance.lacksIssuer) return true;
  return facts.graph
    .children(listener, listenerCertificate)
    .some(({ object }) => isOwnedBy(object, policy.object));
}
