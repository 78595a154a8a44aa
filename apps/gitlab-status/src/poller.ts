import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { backoffMs } from '@keelson/tasks';

export interface PollTarget {
  /** What an answer is about. When this changes, the last answer is dropped. */
  readonly subject: string;
  /** When this changes, the last answer may be wrong: it stands only until a new one, asked for at once. */
  readonly occasion: unknown;
}

interface Question<Target, Answer> {
  /** Throws only when aborted. */
  ask(target: Target, signal: AbortSignal): Promise<Answer>;
  intervalMs(target: Target, answer: Answer): number;
  isFailure(answer: Answer): boolean;
}

export interface Polling<Answer> {
  /** The latest. None until the first has come. */
  readonly answer: Answer | undefined;
  readonly startedAtMs: number;
}

interface Entry<Target, Answer> extends Polling<Answer> {
  answer: Answer | undefined;
  target: Target;
  readonly stop: AbortController;
}

/** Asks each instance on its own timer, so that no reconcile and no other instance waits. */
export class Poller<Target extends PollTarget, Answer> {
  readonly #entries = new Map<string, Entry<Target, Answer>>();
  readonly #listeners = new Set<(key: string) => void>();
  readonly #question: Question<Target, Answer>;

  constructor(question: Question<Target, Answer>) {
    this.#question = question;
  }

  /** Tells when an instance has its first answer, or a different one. Returns how to stop. */
  subscribe(listener: (key: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Starts or redirects an instance's polling, and returns at once with what is known so far. */
  follow(key: string, target: Target): Polling<Answer> {
    const current = this.#entries.get(key);
    const kept = current?.target.subject === target.subject ? current : undefined;
    if (kept && isDeepStrictEqual(kept.target.occasion, target.occasion)) {
      kept.target = target;
      return kept;
    }
    current?.stop.abort();
    const entry = {
      target,
      answer: kept?.answer,
      startedAtMs: kept?.startedAtMs ?? performance.now(),
      stop: new AbortController(),
    };
    this.#entries.set(key, entry);
    this.#poll(key, entry).catch((error: unknown) => {
      if (!entry.stop.signal.aborted) throw error;
    });
    return entry;
  }

  forget(key: string): void {
    this.#entries.get(key)?.stop.abort();
    this.#entries.delete(key);
  }

  stop(): void {
    for (const key of this.#entries.keys()) this.forget(key);
  }

  async #poll(key: string, entry: Entry<Target, Answer>): Promise<void> {
    const { signal } = entry.stop;
    let failures = 0;
    for (;;) {
      const answer = await this.#question.ask(entry.target, signal);
      if (!isDeepStrictEqual(entry.answer, answer)) {
        entry.answer = answer;
        for (const listener of this.#listeners) listener(key);
      }
      failures = this.#question.isFailure(answer) ? failures + 1 : 0;
      const intervalMs = this.#question.intervalMs(entry.target, answer);
      await delay(pauseMs(intervalMs, failures), undefined, { signal });
    }
  }
}

/**
 * A failure is asked about again soon, then less and less often. A backend's pod is Ready a moment
 * before Rails reaches it, and that moment must not become an outage of a whole interval.
 */
export function pauseMs(intervalMs: number, failuresInARow: number): number {
  return failuresInARow === 0
    ? intervalMs
    : backoffMs({ firstMs: 2000, maxMs: intervalMs }, failuresInARow);
}
