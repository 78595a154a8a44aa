import { OrderedSet } from '@js-sdsl/ordered-set';
import { compareText } from '@keelson/manifestwork';

interface Deadline {
  readonly name: string;
  readonly atMs: number;
}

/** When each cluster is to be looked at again, the soonest first. */
export class Deadlines {
  readonly #byName = new Map<string, Deadline>();
  readonly #byTime = new OrderedSet<Deadline>(
    [],
    (a, b) => a.atMs - b.atMs || compareText(a.name, b.name),
  );

  get soonestMs(): number {
    return this.#byTime.front()?.atMs ?? Infinity;
  }

  set(name: string, atMs = Infinity): void {
    const previous = this.#byName.get(name);
    if (previous) this.#byTime.eraseElementByKey(previous);
    this.#byName.delete(name);
    if (atMs === Infinity) return;
    const deadline = { name, atMs };
    this.#byName.set(name, deadline);
    this.#byTime.insert(deadline);
  }

  due(nowMs: number): string[] {
    const names: string[] = [];
    for (const { name, atMs } of this.#byTime) {
      if (atMs > nowMs) break;
      names.push(name);
    }
    return names;
  }
}
