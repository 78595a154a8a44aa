import { PipelineRun } from '@keelson/api-tekton';
import { expect, it } from 'vitest';
import { FINALIZER } from '../names.ts';
import { aPendingRun, aRequest, aRun } from '../objects.fixture.ts';
import { ensurePipelineRunIsFound } from './ensure-pipeline-run-is-found.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

const running = aRequest({ phase: 'Running' });

it.each([
  ['whose run is known', { request: running, run: aRun() }],
  ['that is fresh', { request: aRequest() }],
  ['that is settled', { request: aRequest({ phase: 'Succeeded', finalizers: [] }) }],
])('gate: asks nothing about a request %s', async (_, given) => {
  const pass = aPass(given).failsToLoad(PipelineRun, 'live.list');
  expect(await pass.perform(ensurePipelineRunIsFound)).toEqual(CONTINUED);
});

it('error: a lookup that fails does not pass for no run', async () => {
  const pass = aPass({ request: running }).failsToLoad(PipelineRun, 'live.list');
  expect(await pass.perform(ensurePipelineRunIsFound)).toMatchObject(FAILED);
});

it.each([
  ['is running', aRequest({ phase: 'Running', finalizers: [] })],
  ['has only its finalizer', aRequest({ finalizers: [FINALIZER] })],
])('work: finds the own run of a request that %s', async (_, request) => {
  const runs = [aRun(aRequest({ uid: 'namesake' })), aRun()];
  const pass = aPass({ request }).loads(PipelineRun, 'live.list', runs);
  expect(await pass.perform(ensurePipelineRunIsFound)).toEqual(CONTINUED);
  expect(pass.adapter.run).toBe(runs[1]);
});

it('work: does not trust the cache that a run is still pending', async () => {
  const pass = aPass({ request: running, run: aPendingRun() });
  await pass.loads(PipelineRun, 'live.list', [aRun()]).perform(ensurePipelineRunIsFound);
  expect(pass.adapter.run).toEqual(aRun());
});

it('status: writes none, even when the run is missing', async () => {
  const pass = aPass({ request: running });
  expect(await pass.perform(ensurePipelineRunIsFound)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});
