import { PipelineRun } from '@keelson/apis/tekton';
import { expect, it } from 'vitest';
import { aRequest, aRun } from '../objects.fixture.ts';
import { ensurePipelineRunIsFound } from './ensure-pipeline-run-is-found.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

const running = aRequest({ phase: 'Running' });

it('gate: does nothing when the run is known', async () => {
  const pass = aPass({ run: aRun() }).failsToLoad(PipelineRun, 'lookup');
  expect(await pass.perform(ensurePipelineRunIsFound)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it('error: a lookup that fails does not pass for no run', async () => {
  const pass = aPass({ request: running }).failsToLoad(PipelineRun, 'live.list');
  expect(await pass.perform(ensurePipelineRunIsFound)).toMatchObject(FAILED);
});

it.each(['lookup', 'live.list'])('work: finds its own run by %s', async (method) => {
  const runs = [aRun(aRequest({ uid: 'namesake' })), aRun()];
  const pass = aPass({ request: running }).loads(PipelineRun, method, runs);
  expect(await pass.perform(ensurePipelineRunIsFound)).toEqual(CONTINUED);
  expect(pass.adapter.run).toBe(runs[1]);
});

it('work: asks the API server nothing about a request that cannot have a run', async () => {
  const pass = aPass({ request: aRequest() }).failsToLoad(PipelineRun, 'live.list');
  expect(await pass.perform(ensurePipelineRunIsFound)).toEqual(CONTINUED);
});

it('status: writes none, even when the run is missing', async () => {
  const pass = aPass({ request: running });
  expect(await pass.perform(ensurePipelineRunIsFound)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});
