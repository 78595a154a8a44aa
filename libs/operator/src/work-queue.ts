/** Keys from a first list or a resync give way to keys that have really changed. */
export const PRIORITY = { change: 0, initial: -100 } as const;

export type Priority = (typeof PRIORITY)[keyof typeof PRIORITY];

export interface Work {
  readonly key: string;
  readonly priority: Priority;
  /** How long it was due before it was taken. */
  readonly waitedMs: number;
}

interface Entry {
  priority: Priority;
  dueMs: number;
  /** Set while the key is not yet due. */
  timer?: NodeJS.Timeout | undefined;
}

/** The longest delay that a timer can hold. A pass that comes early does no harm. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** A key is queued once, never runs twice at a time, and runs once more if added while running. */
export class WorkQueue {
  readonly #queued = new Map<string, Entry>();
  readonly #ready = { [PRIORITY.change]: new Set<string>(), [PRIORITY.initial]: new Set<string>() };
  readonly #running = new Set<string>();
  readonly #onReady: () => void;

  constructor(onReady: () => void) {
    this.#onReady = onReady;
  }

  /** A key that is already queued keeps the earlier time and the higher priority. */
  add(key: string, priority: Priority = PRIORITY.change, afterMs = 0): void {
    const entry = this.#queued.get(key) ?? { priority, dueMs: Infinity };
    this.#queued.set(key, entry);
    if (priority > entry.priority) {
      this.#ready[entry.priority].delete(key);
      entry.priority = priority;
    }
    const delayMs = Math.min(afterMs, MAX_DELAY_MS);
    const dueMs = performance.now() + delayMs;
    if (dueMs < entry.dueMs) {
      entry.dueMs = dueMs;
      clearTimeout(entry.timer);
      entry.timer = delayMs > 0 ? setTimeout(() => this.#fallDue(key, entry), delayMs) : undefined;
    }
    this.#offer(key);
  }

  /** The key stays locked until `done`. */
  take(): Work | undefined {
    for (const priority of [PRIORITY.change, PRIORITY.initial]) {
      for (const key of this.#ready[priority]) {
        const waitedMs = performance.now() - (this.#queued.get(key)?.dueMs ?? Infinity);
        this.#ready[priority].delete(key);
        this.#queued.delete(key);
        this.#running.add(key);
        return { key, priority, waitedMs: Math.max(0, waitedMs) };
      }
    }
    return undefined;
  }

  done(key: string): void {
    this.#running.delete(key);
    this.#offer(key);
  }

  /** How many keys could be taken now. */
  depth(priority: Priority): number {
    return this.#ready[priority].size;
  }

  clear(): void {
    for (const { timer } of this.#queued.values()) clearTimeout(timer);
    this.#queued.clear();
    for (const keys of Object.values(this.#ready)) keys.clear();
  }

  #fallDue(key: string, entry: Entry): void {
    entry.timer = undefined;
    this.#offer(key);
  }

  #offer(key: string): void {
    const entry = this.#queued.get(key);
    if (!entry || entry.timer || this.#running.has(key)) return;
    this.#ready[entry.priority].add(key);
    this.#onReady();
  }
}
