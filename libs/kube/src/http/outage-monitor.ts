import { EventEmitter } from 'node:events';

const PROBE_INTERVAL_MS = 1000;

/**
 * Tells when an API server is back, so that nobody sits out a backoff that grew while it was away.
 * It asks only after a request has failed, and once a second however many wait.
 */
export class OutageMonitor {
  readonly #isReady: () => Promise<boolean>;
  readonly #stopped: AbortSignal;
  readonly #events = new EventEmitter<{ back: [] }>().setMaxListeners(0);
  #probing = false;

  constructor(isReady: () => Promise<boolean>, stopped: AbortSignal) {
    this.#isReady = isReady;
    this.#stopped = stopped;
  }

  /** Call it when a request got no answer, or a server error. */
  suspect(): void {
    if (this.#probing) return;
    this.#probing = true;
    void this.#probe().finally(() => (this.#probing = false));
  }

  /** Returns how to stop. */
  onBack(listener: () => void): () => void {
    this.#events.on('back', listener);
    return () => this.#events.off('back', listener);
  }

  /** Resolves after the delay, when an outage ends, or when the signal aborts. */
  wait(delayMs: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve();
      const finish = (): void => {
        clearTimeout(timer);
        unsubscribe();
        signal.removeEventListener('abort', finish);
        resolve();
      };
      const timer = setTimeout(finish, delayMs);
      const unsubscribe = this.onBack(finish);
      signal.addEventListener('abort', finish);
    });
  }

  async #probe(): Promise<void> {
    // A server that was never seen down had no outage: the failure is that request's own.
    for (let wasDown = false; ; wasDown = true) {
      await this.wait(PROBE_INTERVAL_MS, this.#stopped);
      if (this.#stopped.aborted) return;
      if (!(await this.#isReady())) continue;
      if (wasDown) this.#events.emit('back');
      return;
    }
  }
}
