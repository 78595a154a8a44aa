import { shortHash } from '@keelson/kube';
import QuickLRU from 'quick-lru';

const MAX_REPEATS = 5;
const MAX_OBJECTS = 2000;

/** How long a write is remembered. */
export const REPEAT_WINDOW_MS = 10 * 60_000;

/** Notices a fight: we write the same thing to an object again and again, so someone undoes it. */
export class RepeatedWrites {
  readonly #last = new QuickLRU<string, { digest: string; count: number }>({
    maxSize: MAX_OBJECTS,
    maxAge: REPEAT_WINDOW_MS,
  });

  /** Call it after each write that succeeded. */
  record(id: string, content: unknown): void {
    const digest = digestOf(content);
    const last = this.#last.get(id);
    this.#last.set(id, { digest, count: last?.digest === digest ? last.count + 1 : 1 });
  }

  isFutile(id: string, content: unknown): boolean {
    const last = this.#last.get(id);
    return last !== undefined && last.count >= MAX_REPEATS && last.digest === digestOf(content);
  }
}

function digestOf(content: unknown): string {
  return shortHash(JSON.stringify(content), 16);
}
