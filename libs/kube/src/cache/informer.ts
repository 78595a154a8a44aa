import { asError, backoffMs, type Logger } from '@keelson/tasks';
import { ApiError } from '../http/api-error.ts';
import type { Client, ListOptions, Written } from '../http/client.ts';
import { copyJson } from '../objects/json.ts';
import { type Kind, keyOf, resourceName, type Stored } from '../objects/object.ts';
import { isNewer, OwnWrites } from './own-writes.ts';
import { matchesSelector } from '../objects/selector.ts';
import type { Change, Store } from './store.ts';
import type { OutageMonitor } from '../http/outage-monitor.ts';
import { ConnectionError } from '../http/transport.ts';
import type { WatchEvent } from '../http/watch-stream.ts';

export interface InformerOptions<Cached extends Stored> {
  readonly client: Client;
  readonly logger: Logger;
  readonly kind: Kind;
  readonly scope: ListOptions;
  readonly optional: boolean;
  readonly watchTimeoutSeconds: number;
  readonly outages: Pick<OutageMonitor, 'wait' | 'onBack'>;
  readonly store: Store<Cached>;
  /** `undefined` for an object that cannot be cached, whose last good state then stays. */
  readonly prepare: (object: Stored, copy?: typeof copyJson) => Cached | undefined;
  readonly onChanges: (changes: Change<Cached>[]) => void;
  /** Called whenever `synced`, `installed` or `problem` may have changed. */
  readonly onStatus: () => void;
}

export interface CacheProblem {
  readonly message: string;
  /** When the run of failures began. */
  readonly since: Date;
}

const RETRY = { firstMs: 800, maxMs: 30_000, jitter: 0.5 };
const MISSING_KIND_RETRY = { ...RETRY, maxMs: 10_000 };
const HEALTHY_AFTER_MS = 120_000;
const MIN_WATCH_MS = 1000;

/** Keeps a store equal to one namespace, or to all of them, by list and watch. It never gives up. */
export class Informer<Cached extends Stored> {
  synced = false;
  installed = false;
  problem: CacheProblem | undefined;
  readonly #options: InformerOptions<Cached>;
  readonly #ownWrites = new OwnWrites();
  /** The newest version that the store has caught up with, and where the watch resumes. */
  #version = '';
  #mustList = true;
  #watching: AbortController | undefined;
  #failures = 0;
  #failedAtMs = 0;
  #lastLogged: string | undefined;

  constructor(options: InformerOptions<Cached>) {
    this.#options = options;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { outages } = this.#options;
    const unsubscribe = outages.onBack(() => {
      // What a restarted server answers first, such as a 410, must not inherit the outage's backoff.
      this.#failures = 0;
      // A watch that seems to have lasted through it may have lost its other end without a word.
      this.#watching?.abort();
    });
    for (;;) {
      try {
        if (this.#mustList) await this.#list(signal);
        await this.#watch(this.#version, signal);
      } catch (error) {
        if (signal.aborted) break;
        await outages.wait(this.#recover(asError(error)), signal);
      }
    }
    unsubscribe();
  }

  /** Shows a write of ours at once, without waiting for the watch. */
  observe(written: Written): void {
    const { store, scope, prepare } = this.#options;
    const ref = 'gone' in written ? written.gone : written.object.metadata;
    if (scope.namespace && ref.namespace !== scope.namespace) return;
    const key = keyOf(ref);
    const cached = store.objects.get(key);
    // The watch will not repeat what strangers did before our write, so that must not pass as ours.
    const own = 'gone' in written || written.follows === (cached?.metadata.resourceVersion ?? null);
    const onChanges = (changes: Change<Cached>[]): void =>
      this.#options.onChanges(changes.map((change) => ({ ...change, own })));
    if ('gone' in written) {
      if (cached?.metadata.uid !== ref.uid) return;
      this.#ownWrites.expectGone(cached);
      return onChanges(store.remove(key));
    }
    const { object, metadataOnly } = written;
    if (metadataOnly && !scope.metadataOnly) return;
    if (!isNewer(object.metadata.resourceVersion, this.#version)) return;
    const selected = !scope.selector || matchesSelector(scope.selector, object.metadata.labels);
    // Only the server can tell whether a new object matches a field selector.
    if (!cached && (!selected || scope.fieldSelector)) return;
    if (!this.#ownWrites.expectVersion(object)) return;
    if (!selected) return onChanges(store.remove(key));
    // A copy, since the cache freezes it and the writer holds the original.
    const prepared = prepare(object, copyJson);
    if (prepared) onChanges(store.put(prepared));
  }

  async #list(signal: AbortSignal): Promise<void> {
    const { client, kind, scope, store, prepare } = this.#options;
    // A list shows every write that was answered before it began.
    this.#ownWrites.clear();
    const listed = new Map<string, Cached | undefined>();
    let version = '';
    for await (const page of client.pages(kind, scope, { signal })) {
      version = page.resourceVersion;
      for (const item of page.items) {
        const key = keyOf(item);
        const cached = store.objects.get(key);
        const unchanged = cached?.metadata.resourceVersion === item.metadata.resourceVersion;
        listed.set(key, unchanged ? cached : (prepare(item) ?? cached));
      }
    }
    this.#ownWrites.settle(listed, version);
    // Set before anyone is told, since what they write next is judged against it.
    this.#version = version;
    this.#mustList = false;
    this.#replace(listed, true);
  }

  /** Swaps the whole store before telling anyone, so that nobody sees half a list. */
  #replace(listed: Map<string, Cached | undefined>, installed: boolean): void {
    const { store, scope, onChanges, onStatus } = this.#options;
    const vanished = [...store.objects]
      .filter(([, { metadata }]) => !scope.namespace || metadata.namespace === scope.namespace)
      .filter(([key]) => !listed.has(key) && !this.#ownWrites.has(key))
      .flatMap(([key]) => store.remove(key));
    const found = [...listed].flatMap(([key, object]) =>
      object && !this.#ownWrites.has(key) ? store.put(object) : [],
    );
    const initial = !this.synced;
    this.synced = true;
    this.installed = installed;
    this.problem = undefined;
    onChanges([...vanished, ...found].map((change) => ({ ...change, initial })));
    onStatus();
  }

  async #watch(resourceVersion: string, signal: AbortSignal): Promise<void> {
    const { client, kind, scope, watchTimeoutSeconds: timeoutSeconds } = this.#options;
    const startedMs = performance.now();
    const options = { ...scope, resourceVersion, timeoutSeconds };
    const listener = {
      onOpen: () => this.#reportHealthy(),
      onEvent: (event: WatchEvent) => this.#apply(event),
    };
    signal.throwIfAborted();
    const watching = (this.#watching = new AbortController());
    const stop = (): void => watching.abort();
    signal.addEventListener('abort', stop);
    try {
      await client.watch(kind, options, listener, watching);
    } catch (error) {
      if (watching.signal.aborted && !signal.aborted) return;
      throw error;
    } finally {
      signal.removeEventListener('abort', stop);
      this.#watching = undefined;
    }
    if (this.#version === resourceVersion && performance.now() - startedMs < MIN_WATCH_MS) {
      throw new ConnectionError(`The watch of ${resourceName(kind)} closed at once`);
    }
  }

  #apply(event: WatchEvent): void {
    const { store, prepare, onChanges } = this.#options;
    this.#version = event.object.metadata.resourceVersion;
    if (event.type === 'BOOKMARK' || !this.#ownWrites.admit(event)) return;
    if (event.type === 'DELETED') return onChanges(store.remove(keyOf(event.object)));
    const prepared = prepare(event.object);
    if (prepared) onChanges(store.put(prepared));
  }

  /** Says what went wrong, once, and how long to wait. */
  #recover(error: Error): number {
    const { logger, optional, onStatus } = this.#options;
    const { expired = false, missingKind = false } = error instanceof ApiError ? error : {};
    // A watch that finds no kind is checked by a list before anything is taken as gone.
    if (missingKind && optional && this.#mustList) this.#replace(new Map(), false);
    if (expired || missingKind) this.#mustList = true;

    const expected = expired || (missingKind && optional);
    if (expired || error.message === this.#lastLogged) logger.debug(error.message);
    else logger[expected ? 'info' : 'error'](error.message);
    if (!expired) this.#lastLogged = error.message;
    if (!expected) {
      this.problem = { message: error.message, since: this.problem?.since ?? new Date() };
      onStatus();
    }

    if (performance.now() - this.#failedAtMs > HEALTHY_AFTER_MS) this.#failures = 0;
    this.#failedAtMs = performance.now();
    return backoffMs(missingKind ? MISSING_KIND_RETRY : RETRY, ++this.#failures);
  }

  #reportHealthy(): void {
    if (this.#lastLogged === undefined) return;
    this.#lastLogged = undefined;
    this.problem = undefined;
    this.#options.onStatus();
    this.#options.logger.info('Watching again');
  }
}
