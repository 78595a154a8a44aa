import { refOf } from '@keelson/kube';
import type { Link } from '@keelson/topology';
import {
  gatewayListenerSet,
  grantListener,
  listenerCertificate,
  listenerNamesake,
  parentListener,
  policyTarget,
  type Graph,
} from './links.ts';
import {
  isParent,
  type CertificateNode,
  type ListenerNode,
  type Node,
  type ParentNode,
  type PolicyNode,
} from './nodes.ts';

/**
 * What must be decided together: usually one Gateway with its ListenerSets, policies and
 * Certificates, and more Gateways only where they compete for a Secret or a Certificate's name.
 * Every such node is in exactly one scope.
 */
export interface Scope {
  /** The id of one member, which stands for all of them in the queue. */
  readonly key: string;
  readonly nodes: readonly Node[];
  readonly parents: readonly ParentNode[];
  readonly listeners: readonly ListenerNode[];
  readonly policies: readonly PolicyNode[];
  readonly certificates: readonly CertificateNode[];
}

const CERTIFICATE_LINKS: readonly Link[] = [listenerCertificate, listenerNamesake];

// Issuers, classes, grants and routes are left out: sharing one does not make two Gateways compete.
const BINDING_LINKS = [parentListener, gatewayListenerSet, policyTarget, ...CERTIFICATE_LINKS];

const SCOPED_KINDS = new Set(['Gateway', 'ListenerSet', 'Listener', 'TLSPolicy', 'Certificate']);

export function scopeAround(graph: Graph, node: Node): Scope {
  const nodes = graph.connected(node, BINDING_LINKS, (...tie) => binds(graph, ...tie));
  const parents = nodes.filter(isParent);
  return {
    key: (parents[0] ?? nodes[0] ?? node).id,
    nodes,
    parents,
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
    if (!node || !SCOPED_KINDS.has(node.kind)) continue;
    const scope = scopeAround(graph, node);
    for (const member of scope.nodes) covered.add(member.id);
    scopes.push(scope);
  }
  return scopes;
}

/** Everything that a reconcile of the scope might write, whether or not it exists yet. */
export function footprintOf(graph: Graph, { nodes, listeners, certificates }: Scope): string[] {
  const claimed = (link: typeof listenerCertificate): string[] => [
    ...listeners.flatMap((each) =>
      link.parent.keys(each).filter((key) => binds(graph, each, link, key)),
    ),
    ...certificates.flatMap((certificate) => link.child.keys(certificate)),
  ];
  return [
    ...nodes.map(({ id }) => id),
    ...claimed(listenerCertificate).map((key) => `secret ${key}`),
    ...claimed(listenerNamesake).map((key) => `name ${key}`),
  ];
}

/**
 * Thousands of Gateways may read one wildcard Secret in another namespace. They compete for it only
 * where that namespace lets policies write there.
 */
function binds(graph: Graph, node: Node, link: Link, key: string): boolean {
  if (node.kind !== 'Listener' || !CERTIFICATE_LINKS.includes(link)) return true;
  const { namespace } = refOf(key);
  if (namespace === node.object.metadata.namespace) return true;
  return graph
    .parents(node, grantListener)
    .filter(({ object }) => object.metadata.namespace === namespace)
    .some(({ object }) => object.spec.from.some(({ kind }) => kind === 'TLSPolicy'));
}
