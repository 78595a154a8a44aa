import { expect, it } from 'vitest';
import { decideRemovals } from './removal.ts';
import { at, fleet } from './rows.fixture.ts';

function decide(sketch, rules = {}, presence = 'Available') {
  return decideRemovals(
    fleet(sketch).map((row) => ({ row, presence })),
    { maxRemovals: 1, anyStays: true, generation: 7, graceMs: 60_000, now: at(60), ...rules },
  );
}

const CONFIRM = 'RemovalNeedsConfirmation';

it.each([
  ['ready', {}, 'Available', 'GracePeriod'],
  ['deselected', { now: at(59) }, 'Available', 'GracePeriod'],
  ['deselected', {}, 'Available', 'Removing'],
  ['deselected', {}, 'Gone', 'Removing'],
  ['deselected', {}, 'Unavailable', 'ClusterUnavailable'],
  ['deselected', { confirmed: true }, 'Unavailable', 'ClusterUnavailable'],
  ['ready ready', { anyStays: false }, 'Deleting', 'ClusterDeleting ClusterDeleting'],
  ['deselected', { paused: true }, 'Available', 'GracePeriod'],
  ['deselected', { maxRemovals: 0 }, 'Available', CONFIRM],
  ['deselected', { anyStays: false, maxRemovals: 9 }, 'Available', CONFIRM],
  ['deselected ready', {}, 'Available', `${CONFIRM} ${CONFIRM}`],
  ['deselected removing', {}, 'Available', 'Removing Removing'],
  ['deselected deselected', { maxRemovals: 2 }, 'Available', 'Removing Removing'],
  ['deselected ready', { confirmed: true }, 'Available', 'Removing GracePeriod'],
])('"%s" with %j, when %s, gives %s', (sketch, rules, presence, expected) => {
  const { rows, unconfirmed } = decide(sketch, rules, presence);
  expect(rows.map((row) => row.reason ?? row.state).join(' ')).toBe(expected);
  expect(unconfirmed !== undefined).toBe(expected.includes(CONFIRM));
});

it('says how to confirm', () => {
  expect(decide('ready ready').unconfirmed.message).toMatch(
    /a, b, more than maxRemovals \(1\).*keelson\.dev\/confirm-removal=7/,
  );
});

it('lets a confirmation cover the clusters it was given for, and no others', () => {
  const confirmed = decide('ready ready', { confirmed: true }).rows;
  const leavers = [...confirmed, ...fleet('ready ready deselected deselected').slice(2)];
  const { rows } = decideRemovals(
    leavers.map((row) => ({ row, presence: 'Available' })),
    { maxRemovals: 1, anyStays: true, generation: 7, graceMs: 60_000, now: at(999) },
  );
  expect(rows.map(({ state }) => state)).toEqual([
    'Removing',
    'Removing',
    'Deselected',
    'Deselected',
  ]);
});

it('starts the grace period over when a cluster comes back', () => {
  const [row] = decide('deselected', {}, 'Unavailable').rows;
  const rules = { maxRemovals: 1, anyStays: true, graceMs: 60_000, now: at(999) };
  expect(decideRemovals([{ row, presence: 'Available' }], rules).rows[0]).toMatchObject({
    state: 'Deselected',
    deselectedAt: at(999).toISOString(),
  });
});
