import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { advance, queue, start } from './progress.ts';
import { at, fleet } from './rows.fixture.ts';
import { strategyOf } from './strategy.ts';
import { nextTurns } from './turns.ts';

const progressive = (settings) => ({ type: 'Progressive', progressive: settings });
const perGroup = (settings) => ({ type: 'ProgressivePerGroup', progressivePerGroup: settings });
const one = progressive({ maxConcurrency: 1 });
const tolerant = (maxFailures) => progressive({ maxConcurrency: 1, maxFailures });
const canary = progressive({
  maxConcurrency: 1,
  maxFailures: 5,
  mandatoryDecisionGroups: [{ groupName: 'canary' }],
});

function decide(strategy, sketch, goingBack = false) {
  const rollout = { revision: 'new', goingBack, strategy: strategyOf(strategy) };
  const turns = nextTurns(fleet(sketch), rollout);
  return turns.blocked?.reason ?? turns.start.map(({ name }) => name).join('');
}

describe('which clusters go next', () => {
  it.each([
    [undefined, 'waiting new deferred held', 'ab'],
    [{ type: 'All' }, 'failed late waiting', 'c'],
    [progressive({}), 'waiting waiting waiting', 'abc'],
    [one, 'waiting waiting', 'a'],
    [one, 'progressing waiting', ''],
    [one, 'soaking waiting', ''],
    [one, 'ready waiting waiting', 'b'],
    [one, 'deferred held deselected removing waiting', 'e'],
    [one, 'waiting progressing', ''],
    [progressive({ maxConcurrency: '34%' }), 'waiting waiting waiting', 'ab'],
    [progressive({ maxConcurrency: 2 }), 'ready soaking waiting waiting', 'c'],
    [one, 'failed waiting', 'RolloutFailed'],
    [one, 'late waiting', 'RolloutFailed'],
    [one, 'broke ready waiting', 'RolloutFailed'],
    [tolerant(1), 'failed waiting', ''],
    [tolerant(1), 'late waiting', 'b'],
    [tolerant(1), 'late late waiting', 'RolloutFailed'],
    [tolerant('1%'), 'late waiting', 'b'],
    [tolerant(99), 'late late waiting', 'c'],
    [perGroup({}), 'waiting waiting | waiting', 'ab'],
    [perGroup({}), 'ready soaking | waiting', ''],
    [perGroup({}), 'ready deferred | waiting waiting | waiting', 'cd'],
    [perGroup({}), 'ready waiting | progressing | waiting', ''],
    [perGroup({}), 'ready waiting | failed', 'RolloutFailed'],
    [perGroup({ maxFailures: '50%' }), 'late ready | late ready | waiting', 'e'],
    [perGroup({ maxFailures: '50%' }), 'late late | waiting waiting waiting', 'RolloutFailed'],
    [perGroup({ mandatoryDecisionGroups: [{ groupIndex: 1 }] }), 'waiting | waiting', 'b'],
    [canary, 'waiting | canary: waiting waiting', 'bc'],
    [canary, 'canary: waiting | canary: waiting | waiting', 'a'],
    [canary, 'canary: ready soaking | waiting', ''],
    [canary, 'canary: ready ready | waiting waiting', 'c'],
    [canary, 'canary: ready late | waiting', 'RolloutFailed'],
    [canary, 'canary: deferred waiting | waiting', 'b'],
    [canary, 'canary: ready deferred | waiting', 'MandatoryGroupBlocked'],
    [canary, 'canary: ready held | waiting', 'MandatoryGroupBlocked'],
    [canary, 'canary: ready deselected | waiting', 'MandatoryGroupBlocked'],
    [canary, 'canary: ready away | waiting', 'c'],
    [canary, 'canery: waiting | waiting', 'MandatoryGroupEmpty'],
  ])('under %j, "%s" gives "%s"', (strategy, sketch, expected) => {
    expect(decide(strategy, sketch)).toBe(expected);
  });
});

describe('going back to a good revision', () => {
  it.each([
    [one, 'waiting waiting unwell', 'c'],
    [one, 'waiting unwell unwell', 'b'],
    [one, 'waiting progressing unwell', ''],
    [one, 'broke unwell', 'b'],
    [one, 'new waiting', 'a'],
    [canary, 'canary: deferred | unwell', 'b'],
    [perGroup({}), 'waiting | unwell unwell', 'bc'],
  ])('under %j, "%s" gives "%s"', (strategy, sketch, expected) => {
    expect(decide(strategy, sketch, true)).toBe(expected);
  });

  it('is the only case in which unwell clusters jump the queue', () => {
    expect(decide(one, 'waiting unwell')).toBe('a');
  });
});

it('keeps to its window, its canaries and its failure budget whatever the clusters do', () => {
  const event = fc.record({
    index: fc.nat(7),
    health: fc.constantFrom('Healthy', 'Healthy', 'Progressing', 'Failed'),
    available: fc.boolean(),
  });
  const check = (maxConcurrency, maxFailures, events) => {
    const strategy = strategyOf(
      progressive({ ...canary.progressive, maxConcurrency, maxFailures }),
    );
    let rows = fleet('canary: new new | new new new new new new');
    const step = ({ index, health, available }) => {
      const clock = { now: at(0), soakMs: 0, deadlineMs: Infinity };
      rows[index] = rows[index].revision
        ? advance(rows[index], { health, reason: 'R', message: 'm' }, clock)
        : queue(rows[index], { available, held: undefined, drifted: false });
      const turns = nextTurns(rows, { revision: 'new', goingBack: false, strategy });
      const before = rows;
      rows = rows.map((row) => (turns.start.includes(row) ? start(row, 'new', at(0)) : row));
      if (turns.start.length === 0) return;
      expect(turns.start.every(({ state }) => state === 'Waiting')).toBe(true);
      expect(before.filter(({ state }) => state === 'Failed').length).toBeLessThanOrEqual(
        maxFailures,
      );
      if (turns.start.every(({ group }) => group)) return;
      expect(rows.slice(0, 2).map(({ state }) => state)).toEqual(['Ready', 'Ready']);
      const busy = rows.filter((row) => row.revision && row.state !== 'Ready');
      expect(busy.length).toBeLessThanOrEqual(maxConcurrency);
    };
    events.forEach(step);

    for (let turn = 0; turn < 8 * 9; turn += 1) {
      step({ index: turn % 8, health: 'Healthy', available: true });
    }
    expect(rows.every(({ state }) => state === 'Ready')).toBe(true);
  };
  const events = fc.array(event, { maxLength: 80, size: 'max' });
  fc.assert(fc.property(fc.integer({ min: 1, max: 3 }), fc.nat(2), events, check), { seed: 6 });
});
