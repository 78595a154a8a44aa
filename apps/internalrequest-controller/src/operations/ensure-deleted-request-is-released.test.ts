import { InternalServicesConfig } from '@keelson/api-konflux';
import { TaskRun } from '@keelson/api-tekton';
import { expect, it } from 'vitest';
import { CANCELLED_AT_ANNOTATION } from '../names.ts';
import {
  aConfig,
  aPendingRun,
  aRequest,
  aRun,
  aTaskRun,
  CREATED,
  failed,
  succeeded,
} from '../objects.fixture.ts';
import { ensureDeletedRequestIsReleased } from './ensure-deleted-request-is-released.ts';
import { aPass, CONTINUED, FAILED, STOPPED } from './pass.fixture.ts';

const request = aRequest({ phase: 'Running', deletionTimestamp: CREATED });
const finished = aRun(request, succeeded);
const released = { kind: 'InternalRequest', metadata: { finalizers: [], resourceVersion: '1' } };

function cancelledRun(secondsAgo) {
  const annotations = {
    [CANCELLED_AT_ANNOTATION]: new Date(Date.now() - secondsAgo * 1000).toISOString(),
  };
  return { ...aRun(request, undefined, { annotations }), spec: { status: 'Cancelled' } };
}

it('gate: does nothing for a request that is not deleted', async () => {
  const pass = aPass({ request: aRequest({ phase: 'Running' }), run: aRun() });
  expect(await pass.perform(ensureDeletedRequestIsReleased)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it('error: holds on to the request when the config cannot be read', async () => {
  const pass = aPass({ request, run: finished }).failsToLoad(InternalServicesConfig, 'get');
  expect(await pass.perform(ensureDeletedRequestIsReleased)).toMatchObject(FAILED);
  expect(pass.writes).toEqual([]);
});

it('error: holds on to the request when its run cannot be cancelled', async () => {
  const pass = aPass({ request, run: aRun() }).failsToWrite();
  expect(await pass.perform(ensureDeletedRequestIsReleased)).toMatchObject(FAILED);
  expect(pass.writes).toEqual([]);
});

it('work: cancels an unfinished run once, and waits', async () => {
  const pass = aPass({ request, run: aRun() });
  expect(await pass.perform(ensureDeletedRequestIsReleased)).toMatchObject({ kind: 'requeue' });
  expect(pass.writes).toMatchObject([
    { metadata: { uid: 'run-uid' }, spec: { status: 'Cancelled' } },
  ]);

  const later = aPass({ request, run: cancelledRun(5) });
  expect((await later.perform(ensureDeletedRequestIsReleased)).afterMs).toBeLessThanOrEqual(15_000);
  expect(later.writes).toEqual([]);
});

it.each([
  ['waits for', 5, 'Unknown', []],
  ['goes on after', 5, 'False', ['delete', 'patch']],
  ['gives up on', 20, 'Unknown', ['delete', 'patch']],
])(
  'work: %s the task of a run cancelled %i s ago, which says %s',
  async (_, age, status, verbs) => {
    const pass = aPass({ request, run: { ...cancelledRun(age), status: failed } });
    await pass
      .loads(TaskRun, 'live.list', [aTaskRun('sign', status)])
      .perform(ensureDeletedRequestIsReleased);
    expect(pass.writes.map(({ verb }) => verb)).toEqual(verbs);
  },
);

it.each([
  ['is pending', aPendingRun(request)],
  ['has finished', finished],
  ['has not stopped in 20 s', cancelledRun(20)],
])('work: deletes a run that %s, then lets the request go', async (_, run) => {
  const pass = aPass({ request, run });
  expect(await pass.perform(ensureDeletedRequestIsReleased)).toEqual(STOPPED);
  expect(pass.writes).toMatchObject([{ verb: 'delete', uid: 'run-uid' }, released]);
});

it('work: keeps the run for debugging', async () => {
  const pass = aPass({ request, run: finished });
  await pass
    .loads(InternalServicesConfig, 'get', aConfig({ debug: true }))
    .perform(ensureDeletedRequestIsReleased);
  expect(pass.writes).toMatchObject([released]);
});

it('status: writes none', async () => {
  const pass = aPass({ request });
  expect(await pass.perform(ensureDeletedRequestIsReleased)).toEqual(STOPPED);
  expect(pass.writes).toEqual([{ verb: 'patch', ...released }]);
});
