import { gatewayListener, listenerCertificate } from '../graph/links.ts';
import type { ListenerNode, PolicyNode } from '../graph/nodes.ts';
import { acceptanceOf, seniorPolicyOn, type Facts } from './acceptance.ts';
import { isOwnedBy } from './ownership.ts';

/**
 * The policy that has the say over a listener: its own, else its Gateway's. That policy may be a
 * rejected one, and the listener's Certificates then stay exactly as they are.
 */
export function effectivePolicy(facts: Facts, listener: ListenerNode): PolicyNode | undefined {
  const { graph } = facts;
  const own = seniorPolicyOn(graph, listener);
  if (own && keepsListener(facts, own, listener)) return own;
  const [gateway] = graph.parents(listener, gatewayListener);
  return (gateway && seniorPolicyOn(graph, gateway)) ?? own;
}

/** Neither a missing issuer nor a typo in a working policy may switch a listener to another CA. */
function keepsListener(facts: Facts, policy: PolicyNode, listener: ListenerNode): boolean {
  const acceptance = acceptanceOf(facts, policy);
  if (acceptance.accepted || acceptance.lacksIssuer) return true;
  return facts.graph
    .children(listener, listenerCertificate)
    .some(({ object }) => isOwnedBy(object, policy.object));
}
