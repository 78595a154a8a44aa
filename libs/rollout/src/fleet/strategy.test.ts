import { expect, it } from 'vitest';
import { strategyOf } from './strategy.ts';

it.each([
  [undefined, 0, 1_800_000],
  ['0', 0, Infinity],
  ['1h30m', 5_400_000, 5_400_000],
  ['99999999h', Infinity, Infinity],
])('reads %s as a soak of %d ms and a deadline of %d ms', (duration, soakMs, deadlineMs) => {
  const progressive = { minSuccessTime: duration, progressDeadline: duration };
  expect(strategyOf({ type: 'Progressive', progressive })).toMatchObject({ soakMs, deadlineMs });
});

it('has no deadline only when it is told so', () => {
  expect(strategyOf().deadlineMs).toBe(1_800_000);
  expect(strategyOf({ all: { progressDeadline: 'None' } }).deadlineMs).toBe(Infinity);
});

it('heeds every setting of All, and by default lets any number fail', () => {
  const all = { minSuccessTime: '1h', progressDeadline: '1s', maxFailures: 0 };
  expect(strategyOf({ all })).toMatchObject({
    soakMs: 3_600_000,
    deadlineMs: 1000,
    maxFailures: 0,
  });
  expect(strategyOf({ all: {} }).maxFailures).toBe('100%');
});
