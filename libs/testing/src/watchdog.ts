import type { Supervised } from '@keelson/servers';

/** Knows which processes have died unasked, so that a wait on them fails at once. */
export class Watchdog {
  readonly #guarded = new Set<Supervised>();
  readonly #deaths = new Map<Supervised, Error>();
  #alarm = new AbortController();

  /** Aborted while any death stands, with the log's last lines. Read it anew for each wait. */
  get signal(): AbortSignal {
    return this.#alarm.signal;
  }

  guard(child: Supervised): void {
    this.#guarded.add(child);
    void child.exited.then(({ code, signal }) => {
      if (!this.#guarded.has(child)) return;
      const ending = `${child.name} ended with ${signal ?? `exit code ${String(code)}`}.`;
      const death = new Error(`${ending}\nLast lines of ${child.logFile}:\n${child.tail()}`);
      this.#deaths.set(child, death);
      this.#alarm.abort(death);
    });
  }

  /** The process may end, or was right to. */
  release(child: Supervised): void {
    this.#guarded.delete(child);
    if (!this.#deaths.delete(child)) return;
    this.#alarm = new AbortController();
    for (const death of this.#deaths.values()) this.#alarm.abort(death);
  }

  releaseAll(): void {
    this.#guarded.clear();
  }
}
