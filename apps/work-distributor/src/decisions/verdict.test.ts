import { expect, it } from 'vitest';
import { fleet } from './rows.fixture.ts';
import { countClusters, SUSPENDED, verdictOf } from './verdict.ts';

it.each([
  ['ready ready', 'Ready', 'RolledOut', '2 of 2 clusters ready'],
  ['ready deferred', 'Ready', 'RolledOut', '1 of 2 clusters ready; unavailable, and deferred: b'],
  ['ready away', 'Ready', 'RolledOut', '1 of 1'],
  ['deferred', 'Reconciling', 'ClustersUnavailable', 'deferred: a'],
  ['ready progressing waiting', 'Reconciling', 'Progressing', 'b: web is starting'],
  ['soaking', 'Reconciling', 'Progressing', 'a: healthy, and soaking'],
  ['failed progressing', 'Reconciling', 'Progressing', 'b: web is starting'],
  ['ready failed', 'Stalled', 'RolloutFailed', 'Failed on b: Job migrate failed'],
  ['failed late', 'Stalled', 'RolloutFailed', 'Failed on a, b. On a: Job migrate failed'],
  ['ready held', 'Stalled', 'ClusterHeld', 'b: no DOMAIN'],
  ['ready deselected', 'Reconciling', 'Removing', 'leaving b'],
  ['new new new new new new new', 'Reconciling', 'Progressing', 'a, b, c, d, e and 2 more'],
  ['', 'Stalled', 'NoClusters', 'ManagedClusterSetBinding'],
])('"%s" is %s, %s', (sketch, state, reason, text) => {
  expect(verdictOf({ rows: fleet(sketch) })).toEqual({
    state,
    reason,
    message: expect.stringContaining(text),
  });
});

it.each([
  ['ready', SUSPENDED, 'RolledOut'],
  ['ready waiting', SUSPENDED, 'Suspended'],
  ['ready', { state: 'Stalled', reason: 'PreflightFailed' }, 'PreflightFailed'],
])('"%s" under the hold %j is %s', (sketch, hold, expected) => {
  expect(verdictOf({ rows: fleet(sketch), hold }).reason).toBe(expected);
});

it('names clusters that were changed by hand, whatever else is going on', () => {
  const [failed, waiting] = fleet('failed waiting');
  const { message } = verdictOf({ rows: [failed, { ...waiting, reason: 'Drifted' }] });
  expect(message).toBe('Failed on a: Job migrate failed. Changed by hand: b');
});

it('counts clusters on their way out apart from the total', () => {
  expect(countClusters(fleet('ready soaking progressing new deferred held late removing'))).toEqual(
    {
      total: 7,
      ready: 1,
      progressing: 2,
      waiting: 1,
      deferred: 1,
      held: 1,
      failed: 1,
      removing: 1,
    },
  );
});
