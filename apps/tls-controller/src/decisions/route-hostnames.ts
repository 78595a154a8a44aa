import { listenerRoute, type Graph } from '../graph/links.ts';
import type { ListenerNode } from '../graph/nodes.ts';
import { isAttached } from './attachment.ts';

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
  const taken = node.object.spec.listeners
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

/** In a listener a wildcard stands for any number of labels. */
function listensFor(hostname: string, name: string): boolean {
  return hostname.startsWith('*') ? name.endsWith(hostname.slice(1)) : name === hostname;
}
