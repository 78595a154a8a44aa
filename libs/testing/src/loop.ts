import { type Cache, isStale, keyOf, type ObjectRef, type Stored } from '@keelson/kube';
import { messageOf } from '@keelson/servers';
import { backoffMs, type Logger } from '@keelson/tasks';

/** May return a number, to be run again after that many milliseconds. */
export type Reaction<T> = (object: T) => unknown;

const BACKOFF = { firstMs: 25, maxMs: 2000 };

/**
 * Runs a stand-in's reaction for each object, at the start and after each change, and never twice at
 * once for one name. It is apart from the operators' queue, so that a fault there cannot hide here.
 */
export class Loop<T extends Stored> {
  readonly #cache: Cache<T>;
  readonly #react: Reaction<T>;
  readonly #logger: Logger;
  readonly #unsubscribe: () => void;
  readonly #running = new Set<string>();
  readonly #due = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #failures = new Map<string, number>();
  readonly #deleted = new Map<string, T[]>();
  readonly #onDelete: Reaction<T> | undefined;
  #stopped = false;

  constructor(cache: Cache<T>, logger: Logger, react: Reaction<T>, onDelete?: Reaction<T>) {
    this.#cache = cache;
    this.#logger = logger;
    this.#react = react;
    this.#onDelete = onDelete;
    this.#unsubscribe = cache.subscribe(({ previous, current }) => {
      const object = current ?? previous;
      if (!object) return;
      const key = keyOf(object);
      if (previous && previous.metadata.uid !== current?.metadata.uid) {
        this.#deleted.set(key, [...(this.#deleted.get(key) ?? []), previous]);
      }
      this.#schedule(key, 0);
    });
  }

  objects(): T[] {
    return this.#cache.list();
  }

  /** Runs one object again, or all of them. */
  wake(ref?: ObjectRef): void {
    for (const subject of ref ? [ref] : this.objects()) this.#schedule(keyOf(subject), 0);
  }

  stop(): void {
    this.#stopped = true;
    this.#unsubscribe();
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  #schedule(key: string, delayMs: number): void {
    if (this.#stopped) return;
    if (this.#running.has(key)) return void this.#due.add(key);
    clearTimeout(this.#timers.get(key));
    this.#timers.set(
      key,
      setTimeout(() => void this.#run(key), delayMs),
    );
  }

  async #run(key: string): Promise<void> {
    this.#timers.delete(key);
    this.#running.add(key);
    const againMs = await this.#attempt(key);
    this.#running.delete(key);
    if (this.#due.delete(key)) this.#schedule(key, 0);
    else if (typeof againMs === 'number') this.#schedule(key, againMs);
  }

  async #attempt(key: string): Promise<unknown> {
    try {
      const deleted = this.#deleted.get(key) ?? [];
      this.#deleted.delete(key);
      for (const last of deleted) await this.#onDelete?.(last);
      const object = this.#cache.get(key);
      const againMs = object && (await this.#react(object));
      this.#failures.delete(key);
      return againMs;
    } catch (error) {
      const failures = this.#failures.get(key) ?? 0;
      this.#failures.set(key, failures + 1);
      const routine = this.#stopped || isStale(error);
      if (!routine) this.#logger.warn({ key, error: messageOf(error) }, 'Will try again');
      return backoffMs(BACKOFF, failures + 1);
    }
  }
}
