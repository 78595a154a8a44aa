import { type RuntimeContext, stateKey } from '@keelson/tasks';
import type { Cache } from './cache.ts';
import type { Client, ListOptions } from '../http/client.ts';
import type { Kind, KubeObject, ObjectRef, Stored } from '../objects/object.ts';
import type { View } from './view.ts';

type Method = 'get' | 'list' | 'lookup' | 'live.get' | 'live.list';

interface Override {
  readonly kind: Kind;
  readonly method: Method;
  readonly answer: { readonly result: unknown } | { readonly error: Error };
}

const overrides = stateKey<Override[]>('loader overrides');

/** For tests: answers one loader call, for one kind, wherever this context is used. */
export function overrideLoad(
  { state }: RuntimeContext,
  kind: Kind,
  method: Method,
  answer: Override['answer'],
): void {
  state.set(overrides, [{ kind, method, answer }, ...(state.find(overrides) ?? [])]);
}

async function load<R>(
  { state }: RuntimeContext,
  kind: Kind,
  method: Method,
  read: () => Promise<R>,
): Promise<R> {
  const answer = state.find(overrides)?.find((o) => o.kind === kind && o.method === method)?.answer;
  if (!answer) return read();
  if ('error' in answer) throw answer.error;
  return answer.result as R;
}

/** Reads straight from the API server, for the moment before a step that cannot be undone. */
export class LiveLoader<Kinds extends KubeObject> {
  readonly #client: Client<Kinds>;

  constructor(client: Client<Kinds>) {
    this.#client = client;
  }

  get<T extends Kinds>(
    kind: Kind<T>,
    ref: ObjectRef,
    context: RuntimeContext,
  ): Promise<Stored<T> | undefined> {
    return load(context, kind, 'live.get', () => this.#client.get(kind, ref, context));
  }

  list<T extends Kinds>(
    kind: Kind<T>,
    options: ListOptions,
    context: RuntimeContext,
  ): Promise<Stored<T>[]> {
    return load(context, kind, 'live.list', () => this.#client.list(kind, options, context));
  }
}

type CacheOf = <Cached extends Stored, Index extends string>(
  view: View<KubeObject, Cached, Index>,
) => Cache<Cached, Index>;

/** Typed reads of one cluster. Not found is `undefined`, and any other failure is thrown. */
export class Loader<Kinds extends KubeObject = KubeObject> {
  /** Never set: it keeps one cluster's loader from standing in for another's. */
  declare readonly accepts?: (object: Kinds) => void;
  readonly live: LiveLoader<Kinds>;
  readonly #cacheOf: CacheOf;

  constructor(client: Client<Kinds>, cacheOf: CacheOf) {
    this.live = new LiveLoader(client);
    this.#cacheOf = cacheOf;
  }

  get<T extends Kinds, Cached extends Stored = Stored<T>>(
    view: View<T, Cached>,
    ref: ObjectRef | string,
    context: RuntimeContext,
  ): Promise<Cached | undefined> {
    return this.#read(view, 'get', context, (cache) => cache.get(ref));
  }

  list<T extends Kinds, Cached extends Stored = Stored<T>>(
    view: View<T, Cached>,
    context: RuntimeContext,
  ): Promise<Cached[]> {
    return this.#read(view, 'list', context, (cache) => cache.list());
  }

  lookup<T extends Kinds, Cached extends Stored, Index extends string>(
    view: View<T, Cached, Index>,
    index: NoInfer<Index>,
    value: string,
    context: RuntimeContext,
  ): Promise<Cached[]> {
    return this.#read(view, 'lookup', context, (cache) => cache.lookup(index, value));
  }

  #read<Cached extends Stored, Index extends string, R>(
    view: View<KubeObject, Cached, Index>,
    method: Method,
    context: RuntimeContext,
    read: (cache: Cache<Cached, Index>) => R,
  ): Promise<R> {
    return load(context, view.kind, method, async () => {
      const cache = this.#cacheOf(view);
      // An unfilled cache would pass for an empty cluster.
      if (!cache.synced) await cache.whenSynced(context);
      return read(cache);
    });
  }
}
