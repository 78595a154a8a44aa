import type { Link } from './link.ts';
import type { TopologyNode } from './node.ts';

/** The nodes at one end of one link, by key. */
export class EndIndex<N extends TopologyNode> {
  readonly #end: Link['parent'];
  readonly #keysById = new Map<string, readonly string[]>();
  // Most keys belong to one node, and an array of one is far smaller than a set of one.
  readonly #nodesByKey = new Map<string, [N] | Set<N>>();

  constructor(end: Link['parent']) {
    this.#end = end;
  }

  keysOf(id: string): readonly string[] {
    return this.#keysById.get(id) ?? [];
  }

  nodesAt(key: string): Iterable<N> {
    return this.#nodesByKey.get(key) ?? [];
  }

  add(node: N): void {
    if (!this.#end.kinds.includes(node.kind)) return;
    const keys = [...new Set(this.#end.keys(node))];
    this.#keysById.set(node.id, keys);
    for (const key of keys) {
      const nodes = this.#nodesByKey.get(key);
      if (nodes instanceof Set) nodes.add(node);
      else this.#nodesByKey.set(key, nodes ? new Set([...nodes, node]) : [node]);
    }
  }

  remove(node: N): void {
    for (const key of this.keysOf(node.id)) {
      const nodes = this.#nodesByKey.get(key);
      if (nodes instanceof Set && nodes.size > 1) nodes.delete(node);
      else this.#nodesByKey.delete(key);
    }
    this.#keysById.delete(node.id);
  }
}
