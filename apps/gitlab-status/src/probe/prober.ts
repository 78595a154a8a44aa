import type { BackendCheck } from '@keelson/api-gitlab';
import { Poller } from '../poller.ts';
import type { ProbeTarget } from './plan.ts';
import { probe, type ProbeResult } from './request.ts';

/** A Redis check alone can take 10 s. */
const TIMEOUT_MS = 15_000;

export type Prober = Poller<ProbeTarget, readonly BackendCheck[]>;

export function createProber(onResult: (result: ProbeResult) => void): Prober {
  return new Poller({
    async ask({ urls }, signal) {
      const result = await probe(urls, { timeoutMs: TIMEOUT_MS, signal });
      onResult(result);
      return result.checks;
    },
    intervalMs: ({ intervalMs }) => intervalMs,
    isFailure: (checks) => checks.some(({ result }) => result !== 'Passed'),
  });
}
