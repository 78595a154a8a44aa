import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { type Match, type ProxiedRequest, expiredEvent, matches } from './exchange.ts';

interface OpenWatch {
  readonly request: ProxiedRequest;
  readonly response: ServerResponse;
  silent: boolean;
}

/** Keeps back what a watch would deliver, until the returned promise settles. */
interface Delay {
  readonly match: Match;
  readonly passed: () => Promise<unknown>;
}

const newline = 0x0a;
const isContinuationByte = (byte: number): boolean => (byte & 0xc0) === 0x80;

/** The watches that run through a proxy. Without a match, a method acts on all of them. */
export class Watches {
  readonly #open = new Set<OpenWatch>();
  readonly #delays = new Set<Delay>();
  #splitting: { splits: number } | undefined;

  /** The watches that are open now, and not silenced. */
  open(match: Match = {}): ProxiedRequest[] {
    return this.#matching(match)
      .filter(({ silent }) => !silent)
      .map(({ request }) => request);
  }

  /** Drops the connections of open watches. What was being held for them is lost. */
  disconnect(match: Match = {}): void {
    for (const watch of this.#matching(match)) {
      this.#open.delete(watch);
      watch.response.destroy();
    }
  }

  /** Open watches never deliver another byte, not even their end. Later ones work. */
  silence(match: Match = {}): void {
    for (const watch of this.#matching(match)) watch.silent = true;
  }

  /** Ends open watches with an ERROR event that carries 410. */
  expire(match: Match = {}): void {
    for (const watch of this.#matching(match)) {
      this.#open.delete(watch);
      watch.response.end(expiredEvent);
    }
  }

  /** Keeps events back, on later watches too, until the returned function lets them go in order. */
  hold(match: Match = {}): () => void {
    let release: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    const remove = this.#obstruct({ match, passed: () => released });
    return () => {
      remove();
      release();
    };
  }

  /** Delivers each event late, on later watches too, until the returned function is called. */
  lag(delayMs: number, match: Match = {}): () => void {
    return this.#obstruct({ match, passed: () => delay(delayMs) });
  }

  /** From now on, an event with a multi-byte character arrives in two parts, cut inside it. */
  splitCharacters(): { readonly splits: number } {
    return (this.#splitting ??= { splits: 0 });
  }

  /** Passes a watch on, whole events at a time, subject to the faults above. */
  relay(request: ProxiedRequest, upstream: IncomingMessage, response: ServerResponse): void {
    if (response.destroyed) return;
    const watch = { request, response, silent: false };
    this.#open.add(watch);
    response.once('close', () => this.#open.delete(watch));
    const alive = (): boolean => this.#open.has(watch) && !watch.silent;

    let previous = Promise.resolve();
    const inTurn = (step: () => unknown): void => {
      const delays = [...this.#delays].filter(({ match }) => matches(match, request));
      const passed = Promise.all([previous, ...delays.map((each) => each.passed())]);
      previous = passed.then(async () => {
        if (alive()) await step();
      });
    };

    let partial: Buffer = Buffer.alloc(0);
    upstream.on('data', (chunk: Buffer) => {
      const received = Buffer.concat([partial, chunk]);
      const events = received.subarray(0, received.lastIndexOf(newline) + 1);
      partial = received.subarray(events.length);
      if (events.length > 0) inTurn(() => this.#deliver(events, response, alive));
    });
    upstream.once('close', () => {
      inTurn(() => {
        this.#open.delete(watch);
        return upstream.complete ? response.end() : response.destroy();
      });
    });
  }

  async #deliver(events: Buffer, response: ServerResponse, alive: () => boolean): Promise<void> {
    const cut = this.#splitting ? events.findIndex(isContinuationByte) : -1;
    if (this.#splitting && cut > 0) {
      this.#splitting.splits++;
      response.write(events.subarray(0, cut));
      // Long enough for the first part to be read alone.
      await delay(25);
    }
    if (alive()) response.write(events.subarray(Math.max(cut, 0)));
  }

  #obstruct(each: Delay): () => void {
    this.#delays.add(each);
    return () => this.#delays.delete(each);
  }

  #matching(match: Match): OpenWatch[] {
    return [...this.#open].filter(({ request }) => matches(match, request));
  }
}
