import { EventEmitter, once } from 'node:events';
import { asError, type Logger } from '@keelson/tasks';
import type { CallOptions, Client, Written } from '../http/client.ts';
import type { OutageMonitor } from '../http/outage-monitor.ts';
import { type CacheProblem, Informer } from './informer.ts';
import {
  type Kind,
  keyOf,
  type KubeObject,
  type ObjectRef,
  resourceName,
  type Stored,
} from '../objects/object.ts';
import { type Change, Store } from './store.ts';
import type { View } from './view.ts';

export interface CacheOptions {
  readonly client: Client;
  readonly logger: Logger;
  /** For views that name none. Empty means all. */
  readonly namespaces: readonly string[];
  readonly watchTimeoutSeconds: number;
  readonly outages: Pick<OutageMonitor, 'wait' | 'onBack'>;
}

/** The objects of one view, frozen and indexed. It shows this process's own writes at once. */
export class Cache<Cached extends Stored = Stored, Index extends string = never> {
  readonly kind: Kind;
  readonly background: boolean;
  readonly #logger: Logger;
  readonly #store: Store<Cached>;
  readonly #informers: Informer<Cached>[];
  readonly #subscribers = new Set<(change: Change<Cached>) => void>();
  readonly #events = new EventEmitter<{ status: [] }>().setMaxListeners(0);
  #lastStatus = '';

  constructor(view: View<KubeObject, Cached, Index>, options: CacheOptions) {
    const { kind, selector, fieldSelector, pageSize, metadataOnly } = view;
    this.kind = kind;
    this.background = view.background ?? false;
    this.#logger = options.logger.child({ resource: resourceName(kind) });
    this.#store = new Store(
      Object.entries<(object: Cached) => readonly string[]>(view.indexes ?? {}).map(
        ([name, valuesOf]) => [name, (object) => this.#contain(object, valuesOf) ?? []],
      ),
    );
    const named = view.namespaces ?? options.namespaces;
    const everywhere = !kind.namespaced || named === 'all' || named.length === 0;
    this.#informers = (everywhere ? [undefined] : [...new Set(named)]).map(
      (namespace) =>
        new Informer({
          ...options,
          logger: this.#logger,
          kind,
          scope: { namespace, selector, fieldSelector, pageSize, metadataOnly },
          optional: view.optional ?? false,
          store: this.#store,
          prepare: (object, copy) => this.#contain(object, () => prepare(view, object, copy)),
          onChanges: (changes) => this.#publish(changes),
          onStatus: () => this.#reportStatus(),
        }),
    );
  }

  get synced(): boolean {
    return this.#informers.every((informer) => informer.synced);
  }

  /** True from a first successful list, and false again if an optional kind is removed. */
  get installed(): boolean {
    return this.#informers.every((informer) => informer.installed);
  }

  /** Why the cache may be behind the cluster, while its list or watch is failing. */
  get problem(): CacheProblem | undefined {
    return this.#informers.find(({ problem }) => problem)?.problem;
  }

  get size(): number {
    return this.#store.objects.size;
  }

  get(ref: ObjectRef | string): Cached | undefined {
    return this.#store.objects.get(typeof ref === 'string' ? ref : keyOf(ref));
  }

  list(): Cached[] {
    return [...this.#store.objects.values()];
  }

  lookup(index: Index, value: string): Cached[] {
    return this.#store.lookup(index, value);
  }

  /** Replays what is there as initial changes, then follows. Returns how to stop. */
  subscribe(subscriber: (change: Change<Cached>) => void): () => void {
    for (const current of this.list()) this.#tell(subscriber, { current, initial: true });
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }

  /** Tells when `synced`, `installed` or `problem` changes. Returns how to stop. */
  onStatusChange(listener: () => void): () => void {
    this.#events.on('status', listener);
    return () => this.#events.off('status', listener);
  }

  async whenSynced({ signal }: CallOptions = {}): Promise<void> {
    while (!this.synced) await once(this.#events, 'status', { signal });
  }

  /** Called by the cluster. Resolves once the signal has stopped it. */
  async run(signal: AbortSignal): Promise<void> {
    await Promise.all(this.#informers.map((informer) => informer.run(signal)));
  }

  /** Called by the cluster. */
  observe(written: Written): void {
    for (const informer of this.#informers) informer.observe(written);
  }

  #reportStatus(): void {
    const status = JSON.stringify([this.synced, this.installed, this.problem?.message]);
    if (status === this.#lastStatus) return;
    this.#lastStatus = status;
    this.#events.emit('status');
  }

  #publish(changes: Change<Cached>[]): void {
    for (const change of changes) {
      for (const subscriber of this.#subscribers) this.#tell(subscriber, change);
    }
  }

  #tell(subscriber: (change: Change<Cached>) => void, change: Change<Cached>): void {
    const object = change.current ?? change.previous;
    if (object) this.#contain(object, () => subscriber(change));
  }

  /** An object that trips the code reading it hurts only itself. */
  #contain<O extends Stored, R>(object: O, read: (object: O) => R): R | undefined {
    try {
      return read(object);
    } catch (error) {
      const { message, stack } = asError(error);
      this.#logger.error({ key: keyOf(object), error: message, stack }, 'Skipped an object');
      return undefined;
    }
  }
}

function prepare<Cached extends Stored>(
  view: View<KubeObject, Cached>,
  object: Stored,
  copy = (lean: Stored): Stored => lean,
): Cached {
  const { managedFields, ...metadata } = object.metadata;
  const { apiVersion, kind } = object;
  const lean = copy(view.metadataOnly ? { apiVersion, kind, metadata } : { ...object, metadata });
  return deepFreeze(view.transform ? view.transform(lean) : (lean as Cached));
}

/** Maps and buffers that a transform adds are left as they are. */
function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  if (Object.isFrozen(value) || ArrayBuffer.isView(value)) return value;
  Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
