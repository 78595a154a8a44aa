import { TaskRun } from '@keelson/api-tekton';
import { expect, it } from 'vitest';
import { aRequest, aRun, aTaskRun, CREATED, failed, succeeded } from '../objects.fixture.ts';
import { ensureStatusIsTracked } from './ensure-status-is-tracked.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

const pipelineRun = `service/${aRun().metadata.name}`;
const request = aRequest({ phase: 'Running', status: { pipelineRun } });
request.status.conditions[0].observedGeneration = 1;

it.each([
  ['is completed', { request: aRequest({ phase: 'Succeeded' }) }],
  ['already says that it runs', { request, run: aRun() }],
])('gate: does nothing for a request that %s', async (_, given) => {
  const pass = aPass(given);
  expect(await pass.perform(ensureStatusIsTracked)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it('error: waits for the cause of a failure that cannot be read just now', async () => {
  const pass = aPass({ request, run: aRun(request, failed) }).failsToLoad(TaskRun, 'live.list');
  expect(await pass.perform(ensureStatusIsTracked)).toMatchObject(FAILED);
  expect(pass.writes).toEqual([]);
});

it('error: does not count an outcome that was not stored', async () => {
  const pass = aPass({ request, run: aRun(request, succeeded) }).failsToWrite();
  expect(await pass.perform(ensureStatusIsTracked)).toMatchObject(FAILED);
  expect(pass.counted).toEqual([]);
});

it("work: names the run's own failed tasks", async () => {
  const strangers = aTaskRun('other', 'False', 'private');
  strangers.metadata.ownerReferences = [{ controller: true, uid: 'another-run' }];
  const pass = aPass({ request, run: aRun(request, failed) });
  await pass
    .loads(TaskRun, 'live.list', [strangers, aTaskRun('sign', 'False', 'no key')])
    .perform(ensureStatusIsTracked);
  const [, ...tasks] = pass.writes[0].status.conditions[0].message.split('\n');
  expect(tasks).toEqual(['Task "sign" failed: Failed: no key']);
  expect(pass.counted).toHaveLength(1);
});

it('status: writes Running together with the name of the run', async () => {
  const pass = aPass({ run: aRun() });
  await pass.perform(ensureStatusIsTracked);
  expect(pass.writes).toMatchObject([
    { status: { conditions: [{ reason: 'Running' }], pipelineRun } },
  ]);
});

it.each([
  ['is gone', undefined, 'Failed'],
  ['is going, unfinished', aRun(request, undefined, { deletionTimestamp: CREATED }), 'Failed'],
  ['is going, finished', aRun(request, succeeded, { deletionTimestamp: CREATED }), 'Succeeded'],
])('status: writes the outcome of a run that %s', async (_, run, reason) => {
  const pass = aPass({ request, run });
  await pass.perform(ensureStatusIsTracked);
  expect(pass.writes).toMatchObject([
    { status: { conditions: [{ reason }], completionTime: expect.any(String) } },
  ]);
});
