import { lacksHostname } from '../decisions/listener-secrets.ts';
import {
  gatewayListenerSet,
  grantListener,
  listenerRoute,
  namespaceMember,
  parentListener,
  policyIssuer,
  policyTarget,
  type Graph,
} from './links.ts';
import { isRoute, nodesOf, type GraphObject, type Node } from './nodes.ts';
import { scopesAround } from './scope.ts';

/** Queue keys: of scopes, and of routes. */
export interface Work {
  readonly scopes: readonly string[];
  readonly routes: readonly string[];
}

const READ_BY_SPEC = new Set(['Gateway', 'ListenerSet', 'HTTPRoute', 'GRPCRoute']);

/** Updates the graph in place. An absent `before` is a creation, an absent `after` a deletion. */
export function applyChange(graph: Graph, before?: GraphObject, after?: GraphObject): void {
  for (const { id } of before ? nodesOf(before) : []) graph.delete(id);
  for (const node of after ? nodesOf(after) : []) graph.set(node);
}

/** Updates the graph, and says what either the old or the new object could have a bearing on. */
export function trackChange(graph: Graph, before?: GraphObject, after?: GraphObject): Work {
  // Every route that attaches changes its parent's status, which no other route depends on.
  const isLocal =
    after !== undefined &&
    READ_BY_SPEC.has(after.kind) &&
    before?.metadata.generation === after.metadata.generation;
  const dependants = (object: GraphObject | undefined): Node[] => {
    const [node] = object ? nodesOf(object) : [];
    return node ? [node, ...(isLocal ? [] : readersOf(graph, node))] : [];
  };

  const formerly = dependants(before);
  // The change may split a scope, so every former member is asked where it belongs afterwards.
  const formerMembers = scopesAround(graph, formerly).flatMap(({ nodes }) => nodes);
  applyChange(graph, before, after);
  return workFor(graph, [...formerly, ...formerMembers, ...dependants(after)]);
}

export function allWork(graph: Graph): Work {
  return workFor(graph, graph.all.items());
}

function workFor(graph: Graph, nodes: readonly Node[]): Work {
  return {
    scopes: scopesAround(graph, nodes).map(({ key }) => key),
    routes: [...new Set(nodes.filter(isRoute).map(({ id }) => id))],
  };
}

/** The nodes outside its own scope whose outcome depends on this one. */
function readersOf(graph: Graph, node: Node): Node[] {
  const withReaders = (reader: Node): Node[] => [reader, ...readersOf(graph, reader)];
  switch (node.kind) {
    case 'Issuer':
    case 'ClusterIssuer':
      return graph.parents(node, policyIssuer).flatMap(withReaders);
    case 'TLSPolicy':
      return graph.children(node, policyTarget).flatMap((target) => readersOf(graph, target));
    case 'Gateway':
      return [
        ...graph.children(node, parentListener),
        ...graph.children(node, gatewayListenerSet),
      ].flatMap((each) => readersOf(graph, each));
    case 'ListenerSet':
      return graph.children(node, parentListener).flatMap((each) => readersOf(graph, each));
    case 'Listener':
      return graph.children(node, listenerRoute);
    case 'HTTPRoute':
    case 'GRPCRoute':
      return graph.parents(node, listenerRoute).filter(lacksHostname);
    case 'ReferenceGrant':
      return graph.children(node, grantListener);
    case 'Namespace':
      return graph.children(node, namespaceMember).flatMap(withReaders);
    default:
      return [];
  }
}
