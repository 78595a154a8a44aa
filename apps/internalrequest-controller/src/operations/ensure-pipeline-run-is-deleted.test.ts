import { InternalServicesConfig } from '@keelson/api-konflux';
import { expect, it } from 'vitest';
import { aConfig, aRequest, aRun, CREATED, succeeded } from '../objects.fixture.ts';
import { ensurePipelineRunIsDeleted } from './ensure-pipeline-run-is-deleted.ts';
import { aPass, CONTINUED, FAILED, STOPPED } from './pass.fixture.ts';

const request = aRequest({ phase: 'Succeeded' });
const run = aRun(request, succeeded);

it.each([
  ['the outcome is not stored', { request: aRequest({ phase: 'Running' }), run }],
  ['there is no run', { request }],
  ['the run is going', { request, run: aRun(request, succeeded, { deletionTimestamp: CREATED }) }],
])('gate: does nothing when %s', async (_, given) => {
  const pass = aPass(given);
  expect(await pass.perform(ensurePipelineRunIsDeleted)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it('error: deletes nothing when the config cannot be read', async () => {
  const pass = aPass({ request, run }).failsToLoad(InternalServicesConfig, 'get');
  expect(await pass.perform(ensurePipelineRunIsDeleted)).toMatchObject(FAILED);
  expect(pass.writes).toEqual([]);
});

it.each([
  ['deletes the run', request, aConfig(), ['run-uid']],
  ['deletes it when the config went in mid-run', request, undefined, ['run-uid']],
  ['keeps it for debugging', request, aConfig({ debug: true }), []],
  [
    'spares a kept one when the config goes',
    aRequest({ phase: 'Failed', finalizers: [] }),
    undefined,
    [],
  ],
])('work: %s', async (_, request, config, deleted) => {
  const pass = aPass({ request, run }).loads(InternalServicesConfig, 'get', config);
  expect(await pass.perform(ensurePipelineRunIsDeleted)).toEqual(CONTINUED);
  expect(pass.writes.map(({ uid }) => uid)).toEqual(deleted);
});

it('status: leaves a mid-run rejection as it is, and lets the run finish', async () => {
  const pass = aPass({ request: aRequest({ phase: 'Rejected' }), run: aRun() });
  expect(await pass.perform(ensurePipelineRunIsDeleted)).toEqual(STOPPED);
  expect(pass.writes).toEqual([]);
});
