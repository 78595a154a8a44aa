import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { PRIORITY, WorkQueue } from './work-queue.ts';

let queue;
beforeEach(() => {
  vi.useFakeTimers();
  queue = new WorkQueue(() => {});
});
afterEach(() => vi.useRealTimers());

function takeAll() {
  const keys = [];
  for (let work; (work = queue.take());) keys.push(work.key);
  return keys;
}

it('hands out each key once, first in, first out', () => {
  for (const key of ['a', 'b', 'a', 'c']) queue.add(key);
  expect(takeAll()).toEqual(['a', 'b', 'c']);
});

it('puts real changes before the first list, and keeps the higher priority', () => {
  for (const key of ['a', 'b', 'c']) queue.add(key, PRIORITY.initial);
  queue.add('c');
  queue.add('c', PRIORITY.initial);
  expect([queue.depth(PRIORITY.change), queue.depth(PRIORITY.initial)]).toEqual([1, 2]);
  expect(takeAll()).toEqual(['c', 'a', 'b']);
});

it('keeps the earlier time', () => {
  for (const afterMs of [500, 100, 900]) queue.add('a', PRIORITY.change, afterMs);
  vi.advanceTimersByTime(99);
  expect(takeAll()).toEqual([]);
  vi.advanceTimersByTime(1);
  expect(takeAll()).toEqual(['a']);
  expect(vi.getTimerCount()).toBe(0);
});

it('does not take a delay too long for a timer as no delay', () => {
  queue.add('a', PRIORITY.change, 2 ** 40);
  vi.advanceTimersByTime(1000);
  expect(takeAll()).toEqual([]);
});

it('never runs a key twice at once, and never loses an addition', () => {
  const step = fc.tuple(
    fc.constantFrom('add', 'delay', 'take', 'done', 'tick'),
    fc.constantFrom('a', 'b'),
  );
  const property = fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
    queue = new WorkQueue(() => {});
    const [running, owed] = [new Set(), new Set()];
    for (const [verb, key] of steps) {
      if (verb === 'add' || verb === 'delay') {
        queue.add(key, PRIORITY.change, verb === 'delay' ? 10 : 0);
        owed.add(key);
      }
      if (verb === 'done' && running.delete(key)) queue.done(key);
      if (verb === 'tick') vi.advanceTimersByTime(7);
      for (const taken of verb === 'take' ? takeAll() : []) {
        expect([running.has(taken), owed.delete(taken)]).toEqual([false, true]);
        running.add(taken);
      }
    }
    for (const key of running) queue.done(key);
    vi.runAllTimers();
    expect(new Set(takeAll())).toEqual(owed);
  });
  fc.assert(property, { seed: 3 });
});

it('does not take a delay that is too long for a timer as none', () => {
  const DAY_MS = 24 * 60 * 60 * 1000;
  queue.add('a', PRIORITY.change, 90 * DAY_MS);
  vi.advanceTimersByTime(24 * DAY_MS);
  expect(takeAll()).toEqual([]);
  vi.advanceTimersByTime(66 * DAY_MS);
  expect(takeAll()).toEqual(['a']);
});
