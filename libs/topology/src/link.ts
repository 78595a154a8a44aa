import type { TopologyNode } from './node.ts';

interface End<N extends TopologyNode> {
  readonly kinds: readonly N['kind'][];
  /** Must depend on the node alone: it is called once each time the node is set. */
  keys(node: N): readonly string[];
}

/**
 * A relation between kinds. A parent and a child are joined when they have a key in common, so
 * neither needs the other to exist, and they may arrive in any order.
 */
export interface Link<
  Parent extends TopologyNode = TopologyNode,
  Child extends TopologyNode = TopologyNode,
> {
  readonly parent: End<Parent>;
  readonly child: End<Child>;
}

type DeclaredEnd<N extends TopologyNode> = Pick<End<N>, 'kinds'> & Partial<End<N>>;

/** Declares a link. An end without `keys` has its own id as its only key. */
export function link<Parent extends TopologyNode, Child extends TopologyNode>(
  parent: DeclaredEnd<Parent>,
  child: DeclaredEnd<Child>,
): Link<Parent, Child> {
  const keys = (node: TopologyNode): string[] => [node.id];
  return { parent: { keys, ...parent }, child: { keys, ...child } };
}

/** Links that form no loop among kinds can form none among nodes, so no update has to check. */
export function refuseLoops(links: readonly Link[]): void {
  const descend = (path: readonly string[], kind: string): void => {
    if (path.includes(kind)) {
      const loop = [...path.slice(path.indexOf(kind)), kind].join(' -> ');
      throw new Error(`The links form a loop (${loop}): remove one, or set allowLoops`);
    }
    for (const { child } of links.filter(({ parent }) => parent.kinds.includes(kind))) {
      for (const next of child.kinds) descend([...path, kind], next);
    }
  };
  for (const kind of new Set(links.flatMap(({ parent }) => parent.kinds))) descend([], kind);
}
