import { EndIndex } from './end-index.ts';
import { refuseLoops, type Link } from './link.ts';
import type { Role, TopologyNode } from './node.ts';
import { byId, viewOf, type TopologyView } from './view.ts';

interface Ends<N extends TopologyNode> {
  readonly parent: EndIndex<N>;
  readonly child: EndIndex<N>;
}

/**
 * A directed graph that is updated in place. Edges are never stored, only indexed by their keys:
 * setting a node costs as much as its own keys, however many nodes point at it.
 */
export class Topology<N extends TopologyNode> {
  readonly all = this.#view();
  readonly targetables = this.#view('targetable');
  readonly policies = this.#view('policy');
  readonly objects = this.#view('object');

  readonly #nodes = new Map<string, N>();
  readonly #links = new Map<Link, Ends<N>>();
  #visits = 0;

  /** Throws when the links could form a loop, unless loops are allowed. */
  constructor(links: readonly Link[], { allowLoops = false } = {}) {
    if (!allowLoops) refuseLoops(links);
    for (const link of links) {
      this.#links.set(link, { parent: new EndIndex(link.parent), child: new EndIndex(link.child) });
    }
  }

  /** How many nodes all queries so far have looked at: a measure of work that needs no clock. */
  get visits(): number {
    return this.#visits;
  }

  get(id: string): N | undefined {
    this.#visits++;
    return this.#nodes.get(id);
  }

  /** Adds a node, or replaces the one with its id. */
  set(node: N): void {
    this.delete(node.id);
    this.#nodes.set(node.id, node);
    for (const { parent, child } of this.#links.values()) {
      parent.add(node);
      child.add(node);
    }
  }

  delete(id: string): void {
    const node = this.#nodes.get(id);
    if (!node) return;
    this.#nodes.delete(id);
    for (const { parent, child } of this.#links.values()) {
      parent.remove(node);
      child.remove(node);
    }
  }

  /** A node's parents along one link, ordered by id. */
  parents<Parent extends N, Child extends N>(node: Child, link: Link<Parent, Child>): Parent[] {
    const { parent, child } = this.#ends(link);
    return this.#across(node, child, parent) as Parent[];
  }

  /** A node's children along one link, ordered by id. */
  children<Parent extends N, Child extends N>(node: Parent, link: Link<Parent, Child>): Child[] {
    const { parent, child } = this.#ends(link);
    return this.#across(node, parent, child) as Child[];
  }

  /** The policies attached to this very node, not those it inherits. */
  policiesOf(targetable: N): N[] {
    return this.policies.parents(targetable);
  }

  /**
   * The node and all that it is tied to by these links, in either direction and at any distance,
   * ordered by id. Two nodes with a key in common are tied even while the link's other end is
   * missing, as rivals for something that does not exist yet are. `binds` can leave a node out of
   * what one of its keys ties together.
   */
  connected(
    start: N,
    links: readonly Link[],
    binds: (node: N, link: Link, key: string) => boolean = () => true,
  ): N[] {
    const walks = links.map((link) => ({ link, ...this.#ends(link), seen: new Set<string>() }));
    const found = new Map([[start.id, start]]);
    // Iterating a Map also yields the entries added on the way.
    for (const [id, near] of found) {
      for (const { link, parent, child, seen } of walks) {
        for (const key of [...parent.keysOf(id), ...child.keysOf(id)]) {
          if (seen.has(key) || !binds(near, link, key)) continue;
          seen.add(key);
          for (const node of [...parent.nodesAt(key), ...child.nodesAt(key)]) {
            if (binds(node, link, key)) found.set(node.id, node);
          }
        }
      }
    }
    return this.#visit(found.values()).sort(byId);
  }

  #ends(link: Link): Ends<N> {
    const ends = this.#links.get(link);
    if (ends) return ends;
    const name = `${link.parent.kinds.join('|')} -> ${link.child.kinds.join('|')}`;
    throw new Error(`The link ${name} is unknown here: pass it to the Topology's constructor`);
  }

  #across(node: N, near: EndIndex<N>, far: EndIndex<N>): N[] {
    const nodes = near.keysOf(node.id).flatMap((key) => [...far.nodesAt(key)]);
    return this.#visit(new Set(nodes)).sort(byId);
  }

  #visit(nodes: Iterable<N>): N[] {
    const visited = [...nodes];
    this.#visits += visited.length;
    return visited;
  }

  #view(role?: Role): TopologyView<N> {
    const links = (): Ends<N>[] => [...this.#links.values()];
    return viewOf<N>(
      {
        nodes: () => this.#visit(this.#nodes.values()),
        parents: (node) =>
          links().flatMap(({ parent, child }) => this.#across(node, child, parent)),
        children: (node) =>
          links().flatMap(({ parent, child }) => this.#across(node, parent, child)),
      },
      (node) => role === undefined || node.role === role,
    );
  }
}
