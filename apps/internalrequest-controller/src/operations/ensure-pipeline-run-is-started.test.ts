import { expect, it } from 'vitest';
import { aPendingRun, aRequest, aRun, claiming } from '../objects.fixture.ts';
import { ensurePipelineRunIsStarted } from './ensure-pipeline-run-is-started.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

const request = aRequest({ phase: 'Running', ...claiming('run-uid') });
const run = aPendingRun();

it.each([
  ['has started', { request, run: aRun() }],
  ['is not the claimed one', { request, run: aPendingRun(request, { uid: 'late' }) }],
  ['is not claimed', { request: aRequest({ phase: 'Running' }), run }],
  ['its request does not tell of yet', { request: aRequest(claiming('run-uid')), run }],
  [
    'its request has given up',
    { request: aRequest({ phase: 'Failed', ...claiming('run-uid') }), run },
  ],
])('gate: leaves alone a run that %s', async (_, given) => {
  const pass = aPass(given);
  expect(await pass.perform(ensurePipelineRunIsStarted)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it('error: ends the pass when the write fails', async () => {
  const pass = aPass({ request, run }).failsToWrite();
  expect(await pass.perform(ensurePipelineRunIsStarted)).toMatchObject(FAILED);
});

it('work: starts that very run, and only while it is pending', async () => {
  const pass = aPass({ request, run });
  expect(await pass.perform(ensurePipelineRunIsStarted)).toEqual(CONTINUED);
  expect(pass.writes).toMatchObject([
    { operations: [{ value: 'run-uid' }, { value: 'PipelineRunPending' }, { op: 'remove' }] },
  ]);
});
