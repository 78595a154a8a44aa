/** Subjects that wait their turn, oldest first. Each is held once, however often it is added. */
export class Backlog {
  readonly #subjects: Set<string>;
  #wake: (() => void) | undefined;

  constructor(subjects: Iterable<string> = []) {
    this.#subjects = new Set(subjects);
  }

  get size(): number {
    return this.#subjects.size;
  }

  add(subject: string): void {
    this.#subjects.add(subject);
    this.#wake?.();
  }

  take(limit: number): string[] {
    const taken: string[] = [];
    for (const subject of this.#subjects) {
      this.#subjects.delete(subject);
      if (taken.push(subject) === limit) break;
    }
    return taken;
  }

  /** Returns when there is a subject, the time is up or the signal aborts. For one waiter. */
  async wait(timeoutMs: number, signal: AbortSignal): Promise<void> {
    if (this.size > 0 || signal.aborted) return;
    // Not an AbortController: each abort builds stack traces, and this runs for every change.
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wake);
        this.#wake = undefined;
        resolve();
      };
      const timer = setTimeout(wake, timeoutMs);
      signal.addEventListener('abort', wake);
      this.#wake = wake;
    });
  }
}
