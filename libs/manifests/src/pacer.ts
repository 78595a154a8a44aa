import { setImmediate, setTimeout } from 'node:timers/promises';

const SLICE_MS = 10;
const MAX_REST_MS = 100;

/** Shares the event loop during long work: call `pause` between pieces. */
export class Pacer {
  readonly #signal: AbortSignal | undefined;
  #sliceStart = performance.now();

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  async pause(): Promise<void> {
    const elapsedMs = performance.now() - this.#sliceStart;
    if (elapsedMs < SLICE_MS) return;
    // One request takes several turns of the loop. After a slow piece, leave time for all of them.
    await (elapsedMs > MAX_REST_MS ? setTimeout(MAX_REST_MS) : setImmediate());
    this.#signal?.throwIfAborted();
    this.#sliceStart = performance.now();
  }
}
