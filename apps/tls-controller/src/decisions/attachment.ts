import { Namespace } from '@keelson/api-core';
import { GATEWAY_GROUP, type AllowedNamespaces } from '@keelson/api-gateway';
import { matchesSelector } from '@keelson/kube';
import { gatewayListenerSet, parentIds, type Graph } from '../graph/links.ts';
import {
  idOf,
  type GatewayNode,
  type ListenerNode,
  type ListenerSetNode,
  type PolicyNode,
  type RouteNode,
} from '../graph/nodes.ts';

/** The set's Gateway, if that exists and allows it. */
export function gatewayOf(graph: Graph, set: ListenerSetNode): GatewayNode | undefined {
  return graph.parents(set, gatewayListenerSet).find((gateway) => {
    const allowed = gateway.object.spec.allowedListeners?.namespaces;
    return admits(graph, gateway, { from: 'None', ...allowed }, set);
  });
}

/** The sets that name the Gateway and that it allows. */
export function attachedSets(graph: Graph, gateway: GatewayNode): ListenerSetNode[] {
  return graph.children(gateway, gatewayListenerSet).filter((set) => gatewayOf(graph, set));
}

/** Whether the owner of a Gateway's policy has chosen to cover this set. */
export function coversSet(graph: Graph, policy: PolicyNode, set: ListenerSetNode): boolean {
  return admits(graph, policy, policy.object.spec?.listenerSets ?? { from: 'None' }, set);
}

/**
 * Gateway API's rule, which rests on `parentRefs` and `allowedRoutes` alone. The route's status
 * cannot serve: a Gateway's controller may refuse every route until the listener's Secret exists.
 */
export function isAttached(graph: Graph, route: RouteNode, node: ListenerNode): boolean {
  const { name, port, protocol, allowedRoutes: { kinds = [], namespaces } = {} } = node.listener;
  const { metadata, spec } = route.object;
  const parentId = idOf(node.object, node.object.metadata);
  const selectsListener = (spec.parentRefs ?? []).some(
    (ref) =>
      parentIds(metadata.namespace, ref).includes(parentId) &&
      (ref.sectionName ?? name) === name &&
      (ref.port ?? port) === port,
  );
  const isAllowedKind =
    kinds.length === 0 ||
    kinds.some(({ group = GATEWAY_GROUP, kind }) => group === GATEWAY_GROUP && kind === route.kind);
  return (
    protocol === 'HTTPS' &&
    selectsListener &&
    isAllowedKind &&
    admits(graph, node, { from: 'Same', ...namespaces }, route)
  );
}

function admits(
  graph: Graph,
  host: GatewayNode | ListenerNode | PolicyNode,
  { from, selector }: AllowedNamespaces,
  guest: ListenerSetNode | RouteNode,
): boolean {
  const name = guest.object.metadata.namespace;
  if (from === 'Same') return name === host.object.metadata.namespace;
  if (from !== 'Selector') return from === 'All';
  // A namespace that we have yet to hear of must not pass for one without labels.
  const namespace = graph.get(idOf(Namespace, { name }));
  if (!namespace || !selector) return false;
  return matchesSelector(selector, namespace.object.metadata.labels);
}
