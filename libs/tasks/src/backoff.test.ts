import { expect, it } from 'vitest';
import { backoffMs } from './index.ts';

it.each([
  [50, 1, 50],
  [50, 2, 100],
  [50, 5, 800],
  [50, 6, 1000],
  [50, 5000, 1000],
  [5000, 1, 1000],
  [0, 5000, 0],
])('a backoff from %i ms waits, after %i failures, %i ms', (firstMs, failures, expected) => {
  expect(backoffMs({ firstMs, maxMs: 1000 }, failures)).toBe(expected);
});

it('jitter spreads the waits, and never lengthens one', () => {
  const waits = Array.from({ length: 100 }, () =>
    backoffMs({ firstMs: 800, maxMs: 1000, jitter: 0.5 }, 9),
  );
  expect(waits.filter((ms) => ms < 500 || ms > 1000)).toEqual([]);
  expect(new Set(waits).size).toBeGreaterThan(1);
});
