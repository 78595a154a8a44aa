import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { BackendCheck } from '@keelson/api-gitlab';
import { backoffMs } from '@keelson/tasks';
import type { ProbeTarget } from './plan.ts';
import { probe, type ProbeResult } from './request.ts';

/** A Redis check alone can take 10 s. */
const TIMEOUT_MS = 15_000;

export interface Probing {
  /** The latest answer. None until the first probe has ended. */
  readonly checks: readonly BackendCheck[] | undefined;
  readonly startedAtMs: number;
}

interface Entry extends Probing {
  checks: readonly BackendCheck[] | undefined;
  target: ProbeTarget;
  readonly stop: AbortController;
}

/** Probes each instance on its own timer, so that no reconcile and no other instance waits. */
export class Prober {
  readonly #entries = new Map<string, Entry>();
  readonly #listeners = new Set<(key: string) => void>();
  readonly #onResult: (result: ProbeResult) => void;

  constructor(onResult: (result: ProbeResult) => void) {
    this.#onResult = onResult;
  }

  /** Tells when an instance has its first answer, or a different one. Returns how to stop. */
  subscribe(listener: (key: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Starts or redirects an instance's probes, and returns at once with what is known so far. */
  follow(key: string, target: ProbeTarget): Probing {
    const current = this.#entries.get(key);
    if (current && isDeepStrictEqual(essence(current.target), essence(target))) {
      current.target = target;
      return current;
    }
    current?.stop.abort();
    const kept = current?.target.instance === target.instance ? current : undefined;
    const entry = {
      target,
      checks: kept?.checks,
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

  async #poll(key: string, entry: Entry): Promise<void> {
    const { signal } = entry.stop;
    let failures = 0;
    for (;;) {
      const result = await probe(entry.target.urls, { timeoutMs: TIMEOUT_MS, signal });
      this.#onResult(result);
      if (!isDeepStrictEqual(entry.checks, result.checks)) {
        entry.checks = result.checks;
        for (const listener of this.#listeners) listener(key);
      }
      failures = result.checks.some((check) => check.result === 'Failed') ? failures + 1 : 0;
      await delay(pauseMs(entry.target.intervalMs, failures), undefined, { signal });
    }
  }
}

/**
 * A failed check is asked again soon, then less and less often. A backend's pod is Ready a moment
 * before Rails reaches it, and that moment must not become an outage of a whole interval.
 */
export function pauseMs(intervalMs: number, failuresInARow: number): number {
  return failuresInARow === 0
    ? intervalMs
    : backoffMs({ firstMs: 2000, maxMs: intervalMs }, failuresInARow);
}

/** A change of the fallback pods alone is no reason to cut a probe short. */
function essence({ urls, ...rest }: ProbeTarget): object {
  return { url: urls[0], ...rest };
}
