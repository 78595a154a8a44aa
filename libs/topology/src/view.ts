import type { TopologyNode } from './node.ts';

interface Graph<N> {
  nodes(): Iterable<N>;
  parents(node: N): N[];
  children(node: N): N[];
}

/** Queries over part of a graph. Results hold only members of that part, ordered by id. */
export interface TopologyView<N extends TopologyNode> {
  /** Visits the whole graph, as `roots` does. */
  items(...filters: ((node: N) => boolean)[]): N[];
  roots(): N[];
  parents(node: N): N[];
  children(node: N): N[];
  /** Every way down from one node to another, both included. No path holds a node twice. */
  paths(from: N, to: N): N[][];
}

export function byId(a: TopologyNode, b: TopologyNode): number {
  return a.id < b.id ? -1 : Number(a.id > b.id);
}

export function viewOf<N extends TopologyNode>(
  graph: Graph<N>,
  isMember: (node: N) => boolean,
): TopologyView<N> {
  const members = (nodes: Iterable<N>): N[] => [...new Set(nodes)].filter(isMember).sort(byId);
  const parents = (node: N): N[] => members(graph.parents(node));
  const children = (node: N): N[] => members(graph.children(node));
  const items: TopologyView<N>['items'] = (...filters) =>
    members(graph.nodes()).filter((node) => filters.every((filter) => filter(node)));

  const extend = (path: N[], last: N, to: N): N[][] => {
    if (path.some(({ id }) => id === last.id)) return [];
    const longer = [...path, last];
    return last.id === to.id
      ? [longer]
      : children(last).flatMap((next) => extend(longer, next, to));
  };

  return {
    items,
    parents,
    children,
    roots: () => items((node) => parents(node).length === 0),
    paths: (from, to) => (isMember(from) ? extend([], from, to) : []),
  };
}
