import type { Graph } from './links.ts';
import { footprintOf, scopeAround, type Scope } from './scope.ts';

/**
 * The queue never runs one key twice at once, but scopes merge and split while a reconcile waits
 * for the API server, and a merged scope may have a new key. These locks close that gap.
 */
export class ScopeLocks {
  readonly #graph: Graph;
  readonly #held = new Map<string, Promise<unknown>>();

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  /** Runs `work` on the node's scope once no other work overlaps it; not at all if the node is gone. */
  async withScope<T>(id: string, work: (scope: Scope) => Promise<T>): Promise<T | undefined> {
    for (let node = this.#graph.get(id); node; node = this.#graph.get(id)) {
      const scope = scopeAround(this.#graph, node);
      const footprint = footprintOf(this.#graph, scope);
      const busy = footprint.find((key) => this.#held.has(key));
      if (busy === undefined) return this.#hold(footprint, work(scope));
      await Promise.allSettled([this.#held.get(busy)]);
    }
    return undefined;
  }

  #hold<T>(footprint: readonly string[], work: Promise<T>): Promise<T> {
    const released = work.finally(() => {
      for (const key of footprint) this.#held.delete(key);
    });
    for (const key of footprint) this.#held.set(key, released);
    return released;
  }
}
