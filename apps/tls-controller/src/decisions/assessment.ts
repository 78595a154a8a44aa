import { isConditionTrue, keyOf } from '@keelson/kube';
import {
  gatewayListener,
  gatewayListenerSet,
  policyIssuer,
  policyTarget,
  type Graph,
} from '../graph/links.ts';
import type { GatewayNode, ListenerNode, PolicyNode } from '../graph/nodes.ts';
import { acceptanceOf, type Acceptance, type Facts } from './acceptance.ts';
import type { CertificatePlan, WantedCertificate } from './certificate-plan.ts';
import { effectivePolicy } from './effective-policy.ts';
import { secretsOf } from './listener-secrets.ts';

/** All that a policy's status depends on, but for how the writes to its Certificates go. */
export interface Assessment {
  readonly policy: PolicyNode;
  readonly acceptance: Acceptance;
  /** Filled only when other policies have taken every one of its TLS listeners. */
  readonly overriddenBy: readonly string[];
  /** What stops the policy as a whole. */
  readonly obstacle: string | undefined;
  readonly clashes: readonly string[];
  readonly skipped: readonly string[];
  readonly wanted: readonly WantedCertificate[];
}

export function assess(facts: Facts, plan: CertificatePlan, policy: PolicyNode): Assessment {
  const { graph } = facts;
  const [target] = graph.children(policy, policyTarget);
  const listeners = target ? listenersUnder(graph, target) : [];
  const own = listeners.filter((listener) => effectivePolicy(facts, listener)?.id === policy.id);
  const needsCertificate = (listener: ListenerNode): boolean =>
    secretsOf(listener).names.length > 0;
  const overriders = own.some(needsCertificate)
    ? []
    : listeners.filter(needsCertificate).flatMap((each) => effectivePolicy(facts, each) ?? []);
  const isMine = (entry: { policy: PolicyNode }): boolean => entry.policy.id === policy.id;

  return {
    policy,
    acceptance: acceptanceOf(facts, policy),
    overriddenBy: overriders.map(({ object }) => keyOf(object)).sort(),
    obstacle: obstacleTo(graph, policy, listeners),
    clashes: plan.clashes.filter(isMine).map(({ message }) => message),
    skipped: [
      ...own.flatMap((listener) => secretsOf(listener).skipped),
      ...(target?.kind === 'Gateway' ? skippedListenerSets(graph, target) : []),
    ],
    wanted: plan.wanted.filter(isMine),
  };
}

function listenersUnder(graph: Graph, target: GatewayNode | ListenerNode): ListenerNode[] {
  return target.kind === 'Listener' ? [target] : graph.children(target, gatewayListener);
}

function obstacleTo(
  graph: Graph,
  policy: PolicyNode,
  listeners: readonly ListenerNode[],
): string | undefined {
  const [issuer] = graph.children(policy, policyIssuer);
  if (issuer && !isConditionTrue(issuer.object.status?.conditions, 'Ready')) {
    return `${issuer.kind} not ready`;
  }
  return listeners.length === 0 ? 'no valid gateways found' : undefined;
}

/** Only sets that the Gateway may admit, so that no stranger can write into a policy's status. */
function skippedListenerSets(graph: Graph, gateway: GatewayNode): string[] {
  const { metadata, spec } = gateway.object;
  const from = spec.allowedListeners?.namespaces?.from ?? 'None';
  if (from === 'None') return [];
  return graph
    .children(gateway, gatewayListenerSet)
    .map(({ object }) => object)
    .filter((set) => from !== 'Same' || set.metadata.namespace === metadata.namespace)
    .filter((set) => set.spec.listeners.some(({ tls }) => tls?.certificateRefs?.length))
    .map((set) => `ListenerSet ${keyOf(set)} is skipped: ListenerSets are not supported`);
}
