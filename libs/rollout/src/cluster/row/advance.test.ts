import { describe, expect, it } from 'vitest';
import { at, fleet, rollout } from '../../fleet/rows.fixture.ts';
import { advanceCluster, hasPassed } from './advance.ts';
import { causeOf, started } from './row.ts';

const limits = { soakMs: 60_000, deadlineMs: 300_000 };
const progress = (state, more = {}) => ({
  state,
  reason: 'Cause',
  message: 'Deployment web: quota exceeded',
  hasWrites: false,
  version: 'works',
  ...more,
});
const member = {
  name: 'a',
  presence: 'Available',
  membership: { groupIndex: 0, selected: true },
  offer: {},
  hasWorks: true,
};
const advance = (row, facts, second, terms = {}) =>
  advanceCluster(
    row,
    { ...member, ...facts },
    rollout(undefined, { ...limits, ...terms }),
    +at(second),
  );
const [waiting, ready] = fleet('waiting ready').map((row) => ({ ...row, name: 'a' }));
const begun = started(waiting, 'new', +at(0));
const summary = ({ row }) => [row.state, causeOf(row)?.reason].join(' ').trim();

/** What a cluster started at second 0 goes through. */
function follow(healths) {
  let row = begun;
  return Object.entries(healths).map(([second, state]) => {
    const next = advance(row, { progress: progress(state) }, Number(second));
    row = next.row;
    return next;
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
      'cannot finish while nothing is known, but keeps the time it has soaked',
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
  ])('%s', (_, healths, expected) => {
    expect(follow(healths).map(({ row }) => row.state)).toEqual(expected.split(' '));
  });

  it("keeps the object's error when the deadline passes", () => {
    expect(follow({ 300: 'Progressing' })[0].row.cause).toEqual({
      reason: 'ProgressDeadlineExceeded',
      message: expect.stringContaining('Deployment web: quota exceeded'),
    });
  });

  it('is due at its deadline or the end of its soak, and never once it is late or done', () => {
    const steps = follow({ 1: 'Failed', 301: 'Failed', 400: 'Healthy', 460: 'Healthy' });
    expect(steps.map(({ dueAtMs }) => dueAtMs)).toEqual([+at(300), Infinity, +at(460), Infinity]);
  });

  it("does not pass on an offline agent's last word", () => {
    const facts = { progress: progress('Healthy'), presence: 'Unavailable' };
    expect(summary(advance(begun, facts, 1, { soakMs: 0 }))).toBe('Progressing ClusterUnavailable');
    expect(summary(advance(begun, facts, 1, { goingBack: true }))).toBe(
      'Deferred ClusterUnavailable',
    );
  });

  it.each([
    ['at once', {}, {}, true, +at(300)],
    ['not while it is frozen', {}, { frozen: true }, false, Infinity],
    ['not before its backoff ends', { writeFailure: { retryAtMs: +at(9) } }, {}, false, +at(9)],
    ['when its backoff ends', { writeFailure: { retryAtMs: +at(5) } }, {}, true, +at(300)],
  ])('is written to %s', (_, facts, terms, write, dueAtMs) => {
    const unfinished = { ...facts, progress: progress('Progressing', { hasWrites: true }) };
    expect(advance(begun, unfinished, 5, terms)).toMatchObject({ write, dueAtMs });
  });
});

describe('a gate', () => {
  const yes = (second, about = 'works') => ({
    about,
    askedAtMs: +at(second),
    answeredAtMs: +at(second),
    result: { says: 'Yes' },
  });
  const reply = (says) => ({ ...yes(1), result: { says, reason: 'Gate', message: '' } });
  const soaking = { ...begun, state: 'Soaking', turn: { ...begun.turn, healthySinceMs: +at(0) } };

  it.each([
    ['is asked once the works are healthy', begun, {}, 1, 'Progressing', true],
    ['starts the soak with a yes', begun, { gates: yes(1) }, 1, 'Soaking', false],
    [
      'counts no yes about other works',
      begun,
      { gates: yes(1, 'older works') },
      1,
      'Progressing',
      true,
    ],
    ['counts no yes from five seconds ago', begun, { gates: yes(1) }, 6, 'Progressing', true],
    [
      'leaves the soak running while it is asked again',
      soaking,
      { gates: yes(1) },
      6,
      'Soaking',
      true,
    ],
    [
      'cannot end the soak with a yes from before its end',
      soaking,
      { gates: yes(59) },
      60,
      'Soaking',
      true,
    ],
    ['ends the soak with a new yes', soaking, { gates: yes(60) }, 60, 'Ready', false],
    ['is left alone once the cluster is done', ready, {}, 1, 'Ready', false],
    ['is asked again when its resource fails', ready, { gateAlarm: true }, 1, 'Ready', true],
    [
      'then takes the cluster back with a no',
      ready,
      { gateAlarm: true, gates: reply('No') },
      1,
      'Progressing Gate',
      false,
    ],
    [
      'and not with its silence',
      ready,
      { gateAlarm: true, gates: reply('Unknown') },
      1,
      'Ready',
      false,
    ],
  ])('%s', (_, row, facts, second, expected, isAsked) => {
    const next = advance(row, { ...facts, progress: progress('Healthy') }, second, {
      hasGates: true,
    });
    expect([summary(next), next.call?.to === 'gates']).toEqual([expected, isAsked]);
  });
});

describe('before its turn', () => {
  const refusal = { reason: 'MissingValue' };
  const left = { ...waiting, turn: { ...waiting.turn, digest: 'as left' } };

  it.each([
    [{}, 'Waiting'],
    [{ presence: 'Unavailable' }, 'Deferred ClusterUnavailable'],
    [{ refusal }, 'Held MissingValue'],
    [{ refusal, presence: 'Unavailable' }, 'Deferred ClusterUnavailable'],
    [{ digest: 'as left' }, 'Waiting'],
    [{ digest: 'edited' }, 'Waiting Drifted'],
  ])('a cluster with %j is %s, and keeps what it has', (facts, expected) => {
    const next = advance(left, facts, 0);
    expect([summary(next), next.row.turn, next.write]).toEqual([expected, left.turn, undefined]);
  });
});

it('keeps what it knows of drift while a work is on its way to the cache', () => {
  const [drifted] = fleet('drifted');
  expect(summary(advance(drifted, { digest: undefined }, 0))).toBe('Waiting Drifted');
});

it.each([
  ['is offline, with its works as they were left,', 'Unavailable', 'as left', 'Ready', undefined],
  [
    'is offline, with a work changed by hand,',
    'Unavailable',
    'edited',
    'Progressing Applying',
    true,
  ],
  ['is online', 'Available', 'as left', 'Progressing Applying', true],
])('a done cluster that %s and is due a rewrite', (_, presence, digest, expected, write) => {
  const row = { ...ready, turn: { ...ready.turn, digest: 'as left' } };
  const due = progress('Progressing', { reason: 'Applying', hasWrites: true });
  const next = advance(row, { presence, digest, progress: due }, 9999);
  expect([summary(next), next.write]).toEqual([expected, write]);
});

it.each([
  ['Applying', 'Ready', false],
  ['NotReady', 'Ready', false],
  ['GateNotReady', 'Progressing GateNotReady', true],
])(
  'a done cluster that was %s, and whose works are healthy again, is %s',
  (reason, expected, isAsked) => {
    const row = { ...ready, state: 'Progressing', cause: { reason } };
    const next = advance(row, { progress: progress('Healthy') }, 1, { hasGates: true });
    expect([summary(next), next.call !== undefined]).toEqual([expected, isAsked]);
  },
);

describe('new values', () => {
  const given = (row) => ({ ...row, turn: { ...row.turn, values: 'one' } });
  const facts = { offer: { values: 'two' }, progress: progress('Healthy') };

  it('make a cluster that is done wait for a turn, in which no hook runs again', () => {
    const next = advance(given(ready), facts, 0);
    expect(summary(next)).toBe('Waiting ValuesChanged');
    const again = started(next.row, 'new', +at(9));
    expect(again.turn).toMatchObject({ values: 'two', passed: false });
    expect(hasPassed(again, { ...member, ...facts }, 'new')).toBe(true);
  });

  it('start over the turn of a cluster that is in the middle of one', () => {
    expect(advance(given(begun), facts, 9).row.turn).toMatchObject({
      values: 'two',
      startedAtMs: +at(9),
      passedBefore: false,
    });
  });

  it.each([
    ['late', 'Failed ProgressDeadlineExceeded'],
    ['failed', 'Failed ValuesChanged'],
  ])(
    'reach a cluster that is %s at once, which counts as failed until it is healthy',
    (shape, expected) => {
      const [row] = fleet(shape);
      const failed = { ...row, turn: { ...row.turn, values: 'one', startedAtMs: +at(0) } };
      const applying = { ...facts, progress: progress('Progressing', { hasWrites: true }) };
      const next = advance(advance(failed, facts, 400).row, applying, 401);
      expect([summary(next), next.row.turn.values, next.write]).toEqual([expected, 'two', true]);
      expect(summary(advance(next.row, facts, 402))).toBe('Soaking');
      const missing = { offer: { values: 'missing' }, refusal: { reason: 'MissingValue' } };
      expect(summary(advance(failed, missing, 400))).toBe('Failed MissingValue');
    },
  );

  it('are taken as delivered for a row that was stored without any', () => {
    expect(advance(ready, facts, 0).row).toMatchObject({ state: 'Ready', turn: { values: 'two' } });
  });
});

it.each([
  ['the same UID', { uid: 'first' }, 9999, true],
  ['another UID', { uid: 'second' }, 0, false],
  ['no UID, for a cluster older than its turn', {}, -5, true],
  ['no UID, for a cluster registered since', {}, 9999, false],
])('a row with %s has passed: %j', (_, turn, second, passed) => {
  const facts = {
    offer: { uid: 'first' },
    registeredAtMs: +at(second),
    progress: progress('Healthy'),
  };
  const { row } = advance({ ...ready, turn: { ...ready.turn, ...turn } }, facts, 10_000);
  expect([row.state, row.turn?.passed]).toEqual(passed ? ['Ready', true] : ['Waiting', undefined]);
});
