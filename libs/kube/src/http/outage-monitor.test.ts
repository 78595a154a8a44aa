import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { OutageMonitor } from './outage-monitor.ts';

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

function downUntil(backAtMs) {
  const [stop, probes, backs] = [new AbortController(), [], []];
  const isReady = async () => probes.push(Date.now()) && Date.now() >= backAtMs;
  const monitor = new OutageMonitor(isReady, stop.signal);
  monitor.onBack(() => backs.push(Date.now()));
  const waitMs = (delayMs) => monitor.wait(delayMs, stop.signal).then(() => Date.now());
  return { monitor, stop, probes, backs, waitMs };
}

it('ends a long wait within a second of the end of an outage, and then asks no more', async () => {
  const { monitor, probes, backs, waitMs } = downUntil(20_500);
  for (let failure = 0; failure < 100; failure++) monitor.suspect();
  const waits = Promise.all([waitMs(3000), waitMs(30_000)]);
  await vi.advanceTimersByTimeAsync(60_000);
  expect([await waits, backs, probes.length]).toEqual([[3000, 21_000], [21_000], 21]);
});

it('leaves a backoff alone when one request fails on a server that is well', async () => {
  const { monitor, backs, waitMs } = downUntil(0);
  monitor.suspect();
  const wait = waitMs(30_000);
  await vi.advanceTimersByTimeAsync(60_000);
  expect([await wait, backs]).toEqual([30_000, []]);
});

it('stops with its signal', async () => {
  const { monitor, stop, probes, waitMs } = downUntil(Infinity);
  monitor.suspect();
  const wait = waitMs(30_000);
  await vi.advanceTimersByTimeAsync(2500);
  stop.abort();
  await vi.advanceTimersByTimeAsync(60_000);
  expect([await wait, probes]).toEqual([2500, [1000, 2000]]);
});
