/** Names one value in a State. Keys are told apart by identity; the name is for messages. */
export interface StateKey<T> {
  readonly key: string;
  /** Never set: it only carries the type. */
  readonly type?: (value: T) => T;
}

/** Names a group of values in a State. */
export interface StateTag<T> {
  readonly tag: string;
  /** Never set: it only carries the type. */
  readonly type?: (value: T) => T;
}

/** Any tag whose group may hold a `T`. */
export interface TagFor<T> {
  readonly tag: string;
  readonly type?: (value: T) => unknown;
}

export function stateKey<T>(name: string): StateKey<T> {
  return { key: name };
}

export function stateTag<T>(name: string): StateTag<T> {
  return { tag: name };
}

/** What the steps of one pass hand to each other. */
export class State {
  readonly #entries = new Map<object, { value: unknown; tags: readonly object[] }>();

  /** Replaces the key's value and its tags. */
  set<T>(key: StateKey<T>, value: NoInfer<T>, tags: readonly TagFor<NoInfer<T>>[] = []): void {
    this.#entries.set(key, { value, tags });
  }

  /** Throws if no earlier step stored the key. */
  get<T>(key: StateKey<T>): T {
    const entry = this.#entries.get(key);
    if (!entry) {
      throw new ReferenceError(`State has no "${key.key}": an earlier step must store it`);
    }
    return entry.value as T;
  }

  find<T>(key: StateKey<T>): T | undefined {
    return this.#entries.get(key)?.value as T | undefined;
  }

  /** Every value with the tag, in the order that their keys were first stored. */
  tagged<T>(tag: StateTag<T>): T[] {
    return [...this.#entries.values()]
      .filter(({ tags }) => tags.includes(tag))
      .map(({ value }) => value as T);
  }
}
