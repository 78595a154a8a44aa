import { expect, it } from 'vitest';
import { FINALIZER } from '../names.ts';
import { aPendingRun, aRequest, claiming } from '../objects.fixture.ts';
import { ensurePipelineRunIsClaimed } from './ensure-pipeline-run-is-claimed.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

const run = aPendingRun();

it.each([
  ['has claimed it', aRequest({ finalizers: [FINALIZER], ...claiming('run-uid') })],
  ['runs with another claim', aRequest({ phase: 'Running', ...claiming('first') })],
  ['is completed', aRequest({ phase: 'Succeeded', finalizers: [] })],
])('gate: writes nothing for a request that %s', async (_, request) => {
  const pass = aPass({ request, run });
  expect(await pass.perform(ensurePipelineRunIsClaimed)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it('error: ends the pass when the write fails', async () => {
  expect(await aPass({ run }).failsToWrite().perform(ensurePipelineRunIsClaimed)).toMatchObject(
    FAILED,
  );
});

it("work: claims the run, beside another's finalizer, unless the request has changed", async () => {
  const pass = aPass({ request: aRequest({ finalizers: ['other'] }), run });
  expect(await pass.perform(ensurePipelineRunIsClaimed)).toEqual(CONTINUED);
  const metadata = {
    finalizers: ['other', FINALIZER],
    ...claiming('run-uid'),
    resourceVersion: '1',
  };
  expect(pass.writes).toEqual([{ verb: 'patch', kind: 'InternalRequest', metadata }]);
});
