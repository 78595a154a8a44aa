import { describe, expect, it } from 'vitest';
import { advance, dueAt, queue, start } from './progress.ts';
import { at, fleet } from './rows.fixture.ts';

const limits = { soakMs: 60_000, deadlineMs: 300_000 };

/** The states that a cluster started at second 0 goes through. */
function follow(sightings) {
  let row = start(fleet('waiting')[0], 'new', at(0));
  return Object.entries(sightings).map(([second, health]) => {
    const sighting = { health, reason: 'Cause', message: 'Deployment web: quota exceeded' };
    row = advance(row, sighting, { now: at(Number(second)), ...limits });
    return row;
  });
}

describe('a cluster that has had its turn', () => {
  it.each([
    [
      'soaks from its own first health, not that of the last revision',
      { 10: 'Healthy', 69: 'Healthy', 70: 'Healthy' },
      'Soaking Soaking Ready',
    ],
    [
      'soaks again after a break',
      { 10: 'Healthy', 30: 'Progressing', 40: 'Healthy', 99: 'Healthy', 100: 'Healthy' },
      'Soaking Progressing Soaking Soaking Ready',
    ],
    [
      'cannot finish while a gate is silent, but keeps the time it has soaked',
      { 10: 'Healthy', 80: 'Unknown', 81: 'Healthy' },
      'Soaking Progressing Ready',
    ],
    ['fails at the deadline', { 299: 'Progressing', 300: 'Progressing' }, 'Progressing Failed'],
    ['may soak past the deadline', { 290: 'Healthy', 350: 'Healthy' }, 'Soaking Ready'],
    [
      'recovers from a failure',
      { 5: 'Failed', 400: 'Failed', 500: 'Healthy' },
      'Failed Failed Soaking',
    ],
    [
      'gets a whole deadline, and no second soak, when it falls ill later',
      { 1: 'Healthy', 61: 'Healthy', 900: 'Progressing', 1199: 'Progressing', 1250: 'Healthy' },
      'Soaking Ready Progressing Progressing Ready',
    ],
    [
      'is not charged for the time it was held',
      { 5: 'Held', 900: 'Progressing' },
      'Held Progressing',
    ],
  ])('%s', (_, sightings, expected) => {
    expect(follow(sightings).map(({ state }) => state)).toEqual(expected.split(' '));
  });

  it("keeps the object's error when the deadline passes", () => {
    expect(follow({ 300: 'Progressing' })[0]).toMatchObject({
      reason: 'ProgressDeadlineExceeded',
      message: expect.stringContaining('Deployment web: quota exceeded'),
    });
  });

  it('is due at its deadline or the end of its soak, and never once it is late or done', () => {
    const rows = follow({ 1: 'Failed', 301: 'Failed', 400: 'Healthy', 460: 'Healthy' });
    expect(rows.map((row) => dueAt(row, limits))).toEqual([+at(300), Infinity, +at(460), Infinity]);
  });
});

it.each([
  [{ available: true }, 'Waiting', undefined],
  [{ available: false }, 'Deferred', 'ClusterUnavailable'],
  [{ available: true, held: { reason: 'MissingValue' } }, 'Held', 'MissingValue'],
  [{ available: false, held: { reason: 'MissingValue' } }, 'Deferred', 'ClusterUnavailable'],
  [{ available: true, drifted: true }, 'Waiting', 'Drifted'],
])('before its turn, %j is %s', (seen, state, reason) => {
  const row = queue({ ...fleet('waiting')[0], reason: 'Stale' }, seen);
  expect([row.state, row.reason, row.revision]).toEqual([state, reason, 'old']);
});
