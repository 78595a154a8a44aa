import { expect, it } from 'vitest';
import { advanceCluster } from '../cluster/row/advance.ts';
import { FleetIndex } from './fleet-index.ts';
import { nextRemovals } from './removal.ts';
import { at, fleet, rollout } from './rows.fixture.ts';

/** None of `rows` is selected any longer. Another cluster is, if `anyStays`. */
function decide(rows, { anyStays = true, second = 60, ...terms } = {}, presence = 'Available') {
  const settings = rollout(undefined, terms);
  const leavers = rows.map(
    (row) =>
      advanceCluster(row, { name: row.name, presence, hasWorks: true }, settings, +at(second)).row,
  );
  const index = new FleetIndex(settings, [
    ...leavers,
    { ...fleet('ready')[0], name: 'z', stays: anyStays },
  ]);
  const { rows: next, hold } = nextRemovals(index, +at(second));
  for (const row of next) index.set(row.name, row);
  return { rows: index.rows().slice(0, -1), hold };
}

const CONFIRM = 'RemovalNeedsConfirmation';

it.each([
  ['ready', {}, 'Available', 'GracePeriod'],
  ['deselected', { second: 59 }, 'Available', 'GracePeriod'],
  ['deselected', {}, 'Available', 'Removing'],
  ['deselected', {}, 'Gone', 'Removing'],
  ['deselected', {}, 'Unavailable', 'ClusterUnavailable'],
  ['deselected', { confirmed: true }, 'Unavailable', 'ClusterUnavailable'],
  ['ready ready', { anyStays: false }, 'Deleting', 'ClusterDeleting ClusterDeleting'],
  ['deselected', { frozen: true }, 'Available', 'GracePeriod'],
  ['deselected', { settled: false }, 'Available', 'GracePeriod'],
  ['deselected', { maxRemovals: 0 }, 'Available', CONFIRM],
  ['deselected', { anyStays: false, maxRemovals: 9 }, 'Available', CONFIRM],
  ['deselected ready', {}, 'Available', `${CONFIRM} ${CONFIRM}`],
  ['deselected removing', {}, 'Available', 'Removing Removing'],
  ['deselected deselected', { maxRemovals: 2 }, 'Available', 'Removing Removing'],
  ['deselected ready', { confirmed: true }, 'Available', 'Removing GracePeriod'],
])('"%s" with %j, when %s, gives %s', (sketch, terms, presence, expected) => {
  const { rows, hold } = decide(fleet(sketch), terms, presence);
  expect(rows.map((row) => row.waitsFor ?? row.state).join(' ')).toBe(expected);
  expect(hold !== undefined).toBe(expected.includes(CONFIRM));
});

it('says how to confirm', () => {
  expect(decide(fleet('ready ready')).hold.message).toMatch(
    /a, b, more than maxRemovals \(1\).*keelson\.dev\/confirm-removal=7/,
  );
});

it('lets a confirmation cover the clusters it was given for, and no others', () => {
  const confirmed = decide(fleet('ready ready'), { confirmed: true }).rows;
  const { rows } = decide([...confirmed, ...fleet('ready ready deselected deselected').slice(2)], {
    second: 999,
  });
  expect(rows.map(({ state }) => state).join(' ')).toBe('Removing Removing Deselected Deselected');
});

it('starts the grace period over when a cluster comes back', () => {
  const { rows } = decide(fleet('deselected'), {}, 'Unavailable');
  expect(decide(rows, { second: 999 }).rows).toMatchObject([
    { state: 'Deselected', sinceMs: +at(999) },
  ]);
});
