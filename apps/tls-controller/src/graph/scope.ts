import {
  gatewayListener,
  listenerCertificate,
  listenerNamesake,
  policyTarget,
  type Graph,
} from './links.ts';
import type { CertificateNode, GatewayNode, ListenerNode, Node, PolicyNode } from './nodes.ts';

/**
 * What must be decided together: usually one Gateway with its policies and Certificates, and more
 * Gateways only where they compete for a Secret or a Certificate's name. Every such node is in
 * exactly one scope.
 */
export interface Scope {
  /** The id of one member, which stands for all of them in the queue. */
  readonly key: string;
  readonly nodes: readonly Node[];
  readonly gateways: readonly GatewayNode[];
  readonly listeners: readonly ListenerNode[];
  readonly policies: readonly PolicyNode[];
  readonly certificates: readonly CertificateNode[];
}

// Issuers, classes and routes are left out: sharing one does not make two Gateways compete.
const BINDING_LINKS = [gatewayListener, policyTarget, listenerCertificate, listenerNamesake];

function hasScope({ kind }: Node): boolean {
  return (
    kind === 'Gateway' || kind === 'Listener' || kind === 'TLSPolicy' || kind === 'Certificate'
  );
}

export function scopeAround(graph: Graph, node: Node): Scope {
  const nodes = graph.connected(node, BINDING_LINKS);
  const gateways = nodes.filter((each) => each.kind === 'Gateway');
  return {
    key: (gateways[0] ?? nodes[0] ?? node).id,
    nodes,
    gateways,
    listeners: nodes.filter((each) => each.kind === 'Listener'),
    policies: nodes.filter((each) => each.kind === 'TLSPolicy'),
    certificates: nodes.filter((each) => each.kind === 'Certificate'),
  };
}

/** The distinct scopes of those nodes that still exist. */
export function scopesAround(graph: Graph, nodes: Iterable<Node>): Scope[] {
  const scopes: Scope[] = [];
  const covered = new Set<string>();
  for (const { id } of nodes) {
    const node = covered.has(id) ? undefined : graph.get(id);
    if (!node || !hasScope(node)) continue;
    const scope = scopeAround(graph, node);
    for (const member of scope.nodes) covered.add(member.id);
    scopes.push(scope);
  }
  return scopes;
}

/** Everything that a reconcile of the scope might write, whether or not it exists yet. */
export function footprintOf({ nodes, listeners, certificates }: Scope): string[] {
  const claimed = ({ parent, child }: typeof listenerCertificate): string[] => [
    ...listeners.flatMap((listener) => parent.keys(listener)),
    ...certificates.flatMap((certificate) => child.keys(certificate)),
  ];
  return [
    ...nodes.map(({ id }) => id),
    ...claimed(listenerCertificate).map((key) => `secret ${key}`),
    ...claimed(listenerNamesake).map((key) => `name ${key}`),
  ];
}
