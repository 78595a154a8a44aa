import { expect, it } from 'vitest';
import { countsOf, readinessOf } from './readiness.ts';
import { SUSPENDED } from './rollout.ts';
import { indexOf } from './rows.fixture.ts';

it.each([
  ['ready ready', 'Ready', 'RolledOut', '2 of 2 clusters ready'],
  [
    'ready deferred',
    'Ready',
    'PartlyRolledOut',
    '1 of 2 clusters ready; offline, and without this release: b',
  ],
  ['ready offline', 'Ready', 'ClustersOffline', 'healthy when last seen: b'],
  ['ready away', 'Ready', 'RolledOut', '1 of 1'],
  ['deferred', 'Reconciling', 'ClustersUnavailable', 'without this release: a'],
  ['offline deferred', 'Reconciling', 'ClustersUnavailable', 'last seen: a'],
  ['ready progressing waiting', 'Reconciling', 'Progressing', 'b: web is starting'],
  ['soaking', 'Reconciling', 'Progressing', 'a: healthy, and soaking'],
  ['failed progressing', 'Reconciling', 'Progressing', 'b: web is starting'],
  ['ready failed', 'Stalled', 'RolloutFailed', 'Failed on b: Job migrate failed'],
  ['failed late', 'Stalled', 'RolloutFailed', 'Failed on a, b. On a: Job migrate failed'],
  ['ready ill', 'Reconciling', 'Degraded', 'b: sick'],
  ['ready repairing', 'Reconciling', 'Progressing', 'b: wait'],
  ['ready broke', 'Stalled', 'Degraded', 'Failed on b: down'],
  ['broke waiting', 'Stalled', 'RolloutFailed', 'Failed on a: down'],
  ['migrating held', 'Stalled', 'ClusterHeld', 'b: no DOMAIN'],
  ['ready migrating', 'Reconciling', 'ClusterHeld', 'b: migrations run'],
  ['ready deselected', 'Reconciling', 'Removing', 'leaving b'],
  ['ready stuck', 'Reconciling', 'Removing', 'leaving b; b: forbidden'],
  ['new new new new new new new', 'Reconciling', 'Progressing', 'a, b, c, d, e and 2 more'],
  ['failed drifted', 'Stalled', 'RolloutFailed', 'Job migrate failed. Changed by hand: b'],
  ['', 'Stalled', 'NoClusters', 'ManagedClusterSetBinding'],
])('"%s" is %s, %s', (sketch, state, reason, text) => {
  expect(readinessOf(indexOf(sketch).all, {})).toEqual({
    state,
    reason,
    message: expect.stringContaining(text),
  });
});

const RUNNING = { state: 'Reconciling', reason: 'PreflightRunning', message: 'it runs' };

it.each([
  ['ready', SUSPENDED, 'Ready RolledOut'],
  ['ready waiting', SUSPENDED, 'Reconciling Suspended'],
  ['ready failed waiting', SUSPENDED, 'Stalled RolloutFailed'],
  ['progressing failed', SUSPENDED, 'Stalled RolloutFailed'],
  ['ready ill', SUSPENDED, 'Reconciling Degraded'],
  ['ready held', SUSPENDED, 'Stalled ClusterHeld'],
  ['offline', SUSPENDED, 'Reconciling ClustersUnavailable'],
  ['ready', RUNNING, 'Reconciling PreflightRunning'],
  ['broke', RUNNING, 'Stalled Degraded'],
  [
    'ready',
    { state: 'Stalled', reason: 'PreflightFailed', message: 'no' },
    'Stalled PreflightFailed',
  ],
])('"%s" under %j is %s', (sketch, freeze, expected) => {
  const { state, reason, message } = readinessOf(indexOf(sketch).all, { freeze });
  expect(`${state} ${reason}`).toBe(expected);
  expect(message.includes(freeze.message)).toBe(state !== 'Ready');
});

it('counts clusters on their way out apart from the total', () => {
  const { all } = indexOf('ready soaking progressing new deferred held late removing');
  expect(countsOf(all)).toEqual({
    total: 7,
    ready: 1,
    progressing: 2,
    waiting: 1,
    deferred: 1,
    held: 1,
    failed: 1,
    removing: 1,
  });
});
