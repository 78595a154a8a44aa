import { keyOf, type Stored } from '../objects/object.ts';

/** An addition has only `current`, and a deletion only `previous`: its last known state. */
export interface Change<T> {
  readonly previous?: T | undefined;
  readonly current?: T | undefined;
  /** The object was already there; nothing has just happened to it. */
  readonly initial?: boolean;
  /** This process made the change, and it takes in nobody else's. */
  readonly own?: boolean;
}

type Indexer<T> = (object: T) => readonly string[];

/** Objects by key and by index. */
export class Store<T extends Stored> {
  readonly objects = new Map<string, T>();
  readonly #indexes = new Map<string, { valuesOf: Indexer<T>; keys: Map<string, Set<string>> }>();

  constructor(indexers: [string, Indexer<T>][]) {
    for (const [name, valuesOf] of indexers) this.#indexes.set(name, { valuesOf, keys: new Map() });
  }

  lookup(index: string, value: string): T[] {
    const keys = this.#indexes.get(index)?.keys;
    if (!keys) throw new ReferenceError(`The view has no index "${index}": add it to its indexes`);
    return [...(keys.get(value) ?? [])].flatMap((key) => this.objects.get(key) ?? []);
  }

  /** The same name with a new UID is a deletion and an addition. */
  put(current: T): Change<T>[] {
    const key = keyOf(current);
    const previous = this.objects.get(key);
    const sameObject = previous?.metadata.uid === current.metadata.uid;
    if (sameObject && previous.metadata.resourceVersion === current.metadata.resourceVersion) {
      return [];
    }
    if (previous) this.#unindex(key, previous);
    this.objects.set(key, current);
    this.#index(key, current);
    return previous && !sameObject ? [{ previous }, { current }] : [{ previous, current }];
  }

  remove(key: string): Change<T>[] {
    const previous = this.objects.get(key);
    if (!previous) return [];
    this.objects.delete(key);
    this.#unindex(key, previous);
    return [{ previous }];
  }

  #index(key: string, object: T): void {
    for (const { valuesOf, keys } of this.#indexes.values()) {
      for (const value of valuesOf(object))
        keys.set(value, (keys.get(value) ?? new Set<string>()).add(key));
    }
  }

  #unindex(key: string, object: T): void {
    for (const { valuesOf, keys } of this.#indexes.values()) {
      for (const value of valuesOf(object)) {
        const sharing = keys.get(value);
        sharing?.delete(key);
        if (sharing?.size === 0) keys.delete(value);
      }
    }
  }
}
