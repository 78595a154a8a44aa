import { expect, it } from 'vitest';
import { strategyOf } from './strategy.ts';

it.each([
  [undefined, 0, Infinity],
  ['0', 0, Infinity],
  ['1h30m', 5_400_000, 5_400_000],
  ['99999999h', Infinity, Infinity],
])('reads %s as a soak of %d ms and a deadline of %d ms', (duration, soakMs, deadlineMs) => {
  const progressive = { minSuccessTime: duration, progressDeadline: duration };
  expect(strategyOf({ type: 'Progressive', progressive })).toMatchObject({ soakMs, deadlineMs });
});

it('heeds only the deadline when every cluster goes at once', () => {
  const strategy = strategyOf({
    all: { minSuccessTime: '1h', progressDeadline: '1s', maxFailures: 0 },
  });
  expect([strategy.soakMs, strategy.deadlineMs, strategy.failureBudget(7)]).toEqual([0, 1000, 7]);
});
