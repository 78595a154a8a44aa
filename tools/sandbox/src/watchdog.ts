/** Knows which processes have died unasked, so that a wait on them fails at once. */
export class Watchdog {
  readonly #deaths = new Map<object, Error>();
  #alarm = new AbortController();

  /** Aborted while any death stands. Read it anew for each wait. */
  get signal(): AbortSignal {
    return this.#alarm.signal;
  }

  report(subject: object, death: Error): void {
    this.#deaths.set(subject, death);
    this.#alarm.abort(death);
  }

  /** The subject was restarted, or its end was expected after all. */
  forgive(subject: object): void {
    if (!this.#deaths.delete(subject)) return;
    this.#alarm = new AbortController();
    for (const death of this.#deaths.values()) this.#alarm.abort(death);
  }
}
