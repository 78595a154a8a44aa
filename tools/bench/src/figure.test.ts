import { describe, expect, it } from 'vitest';
import { growthOf, levelsOf } from './benchmarks/churn.ts';
import { atLeast, atMost, isMet, median, under } from './figure.ts';
import { bestConcurrency, interleave } from './rounds.ts';

const quiet = { progress: () => {} };

describe('a figure', () => {
  it.each([
    [[7], 7],
    [[10, 9, 200], 10],
    [[4, 1, 2, 100], 3],
  ])('has for %j the median %d', (samples, expected) => {
    expect(median(samples)).toBe(expected);
  });

  it('cannot be made of no samples', () => {
    expect(() => median([])).toThrow('Nothing was measured');
  });

  it.each([
    [atLeast(0.9), [0.5, 0.9, 2], true],
    [atLeast(0.9), [0.5, 0.89, 2], false],
    [atMost(3), [3], true],
    [under(3), [3], false],
    [atMost(3), [NaN], false],
  ])('with the target %j and the samples %j is met: %s', (target, samples, met) => {
    expect(isMet({ target, samples })).toBe(met);
  });
});

it('rounds take turns at going first, and keep each result under its name', async () => {
  const order = [];
  const contender = (name) => async () => order.push(name);
  const rounds = await interleave(
    { a: contender('a'), b: contender('b') },
    { ...quiet, repeats: 3 },
  );
  expect(order.join('')).toBe('abbaab');
  expect(rounds).toEqual([
    { a: 1, b: 2 },
    { a: 4, b: 3 },
    { a: 5, b: 6 },
  ]);
});

it('a floor runs at its fastest concurrency', async () => {
  expect(await bestConcurrency(async (count) => Math.abs(count - 20), quiet)).toBe(16);
});

it.each([
  ['a steady leak', (step) => 100 + step, 1.36],
  ['warm-up alone', (step) => Math.min(step, 20) * 5, 1],
])('growth under churn tells %s', (_, reading, growth) => {
  const readings = Array.from({ length: 100 }, (_, step) => reading(step));
  expect(growthOf(levelsOf(readings))).toBeCloseTo(growth, 2);
});

it('a gauge that reads nothing is not taken for level', () => {
  expect(() => levelsOf(Array(100).fill(0))).toThrow('never read above zero');
});

it.each([
  ['garbage that is collected later each time', (step) => 100 + (step % 5) * step, 1],
  ['a leak under the garbage', (step) => 100 + step + (step % 5) * 10, 1.4],
])('growth of the low points tells %s', (_, reading, growth) => {
  const readings = Array.from({ length: 100 }, (_, step) => reading(step));
  expect(growthOf(levelsOf(readings, (run) => Math.min(...run)))).toBeCloseTo(growth, 2);
});
