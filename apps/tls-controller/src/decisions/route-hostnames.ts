import type { Listener } from '@keelson/api-gateway';
import { listenerRoute, parentListener, type Graph } from '../graph/links.ts';
import type { ListenerNode } from '../graph/nodes.ts';
import { attachedSets, gatewayOf, isAttached } from './attachment.ts';

// cert-manager's routes for HTTP-01 challenges carry the names of whatever it is issuing.
const SOLVER_LABEL = 'acme.cert-manager.io/http01-solver';

/** The sorted hostnames that attached routes bring to a listener that has none of its own. */
export function routeHostnames(graph: Graph, node: ListenerNode): string[] {
  const hostnames = graph
    .children(node, listenerRoute)
    .filter(({ object }) => !object.metadata.labels?.[SOLVER_LABEL])
    .filter((route) => isAttached(graph, route, node))
    .flatMap(({ object }) => object.spec.hostnames ?? []);
  // Clients that ask for a sibling's hostname never reach this listener.
  const taken = listenersBeside(graph, node)
    .filter(({ port }) => port === node.listener.port)
    .flatMap(({ hostname }) => hostname || []);
  return [...new Set(hostnames)]
    .filter((name) => !taken.some((hostname) => listensFor(hostname, name)))
    .sort();
}

/** A wildcard would speak for other people's names too, so it must be listed as it is. */
export function isAllowed(allowedDomains: readonly string[], hostname: string): boolean {
  if (allowedDomains.includes(hostname)) return true;
  return (
    !hostname.startsWith('*') &&
    allowedDomains.some((domain) => hostname.endsWith(`.${domain.replace(/^\*\./, '')}`))
  );
}

/** A Gateway and its ListenerSets serve as one list of listeners. */
function listenersBeside(graph: Graph, node: ListenerNode): Listener[] {
  return graph
    .parents(node, parentListener)
    .flatMap((parent) => (parent.kind === 'Gateway' ? parent : (gatewayOf(graph, parent) ?? [])))
    .flatMap((gateway) => [gateway, ...attachedSets(graph, gateway)])
    .flatMap(({ object }) => object.spec.listeners);
}

/** In a listener a wildcard stands for any number of labels. */
function listensFor(hostname: string, name: string): boolean {
  return hostname.startsWith('*') ? name.endsWith(hostname.slice(1)) : name === hostname;
}
