import { InternalServicesConfig } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { expect, it } from 'vitest';
import { aPendingRun, aRequest, aRun } from '../objects.fixture.ts';
import { ensurePipelineRunIsCreated } from './ensure-pipeline-run-is-created.ts';
import { aPass, CONTINUED, FAILED, refusal } from './pass.fixture.ts';

it.each([
  ['has a run', { run: aRun() }],
  ['is running, and has lost its run', { request: aRequest({ phase: 'Running' }) }],
  ['is completed', { request: aRequest({ phase: 'Failed' }) }],
])('gate: does nothing for a request that %s', async (_, given) => {
  const pass = aPass(given);
  expect(await pass.perform(ensurePipelineRunIsCreated)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it('error: creates nothing when the config cannot be read, and keeps the cause private', async () => {
  const pass = aPass().failsToLoad(InternalServicesConfig, 'get');
  expect(await pass.perform(ensurePipelineRunIsCreated)).toMatchObject(FAILED);
  expect(pass.writes).toMatchObject([{ kind: 'InternalRequest' }]);
  expect(JSON.stringify(pass.writes)).not.toContain('connection refused');
});

it.each([
  refusal(403, 'Forbidden', 'exceeded quota'),
  refusal(404, 'NotFound'),
  refusal(500, 'InternalError', 'failed calling webhook'),
  refusal(409, 'AlreadyExists'),
])('error: says that it waits, and tries again, after "$message"', async (cause) => {
  const pass = aPass()
    .failsToWrite(cause)
    .loads(PipelineRun, 'live.get', aRun(aRequest({ uid: 'other' })));
  expect(await pass.perform(ensurePipelineRunIsCreated)).toMatchObject({ error: { cause } });
  const message = `The PipelineRun could not be created: ${cause.message}`;
  expect(pass.writes.map(({ status }) => status)).toEqual([
    { waiting: { reason: 'RunNotCreated', message } },
  ]);
  expect(pass.events).toEqual([{ reason: 'RunNotCreated', note: message }]);
});

it('work: creates the run', async () => {
  const pass = aPass({ request: aRequest({ spec: { serviceAccount: 'signer' } }) });
  expect(await pass.perform(ensurePipelineRunIsCreated)).toEqual(CONTINUED);
  expect(pass.writes).toMatchObject([
    {
      verb: 'create',
      spec: { status: 'PipelineRunPending', taskRunTemplate: { serviceAccountName: 'signer' } },
    },
  ]);
  expect(pass.adapter.run.metadata.name).toBe(aRun().metadata.name);
});

it('work: adopts the run of an earlier attempt', async () => {
  const pass = aPass()
    .failsToWrite(refusal(409, 'AlreadyExists'))
    .loads(PipelineRun, 'live.get', aRun());
  expect(await pass.perform(ensurePipelineRunIsCreated)).toEqual(CONTINUED);
  expect(pass.adapter.run).toEqual(aRun());
});

it('work: does not adopt a run that was built from an earlier spec', async () => {
  const pass = aPass({ request: aRequest({ generation: 2 }) })
    .failsToWrite(refusal(409, 'AlreadyExists'))
    .loads(PipelineRun, 'live.get', aPendingRun());
  expect(await pass.perform(ensurePipelineRunIsCreated)).toMatchObject({ kind: 'error' });
  expect(pass.adapter.run).toBeUndefined();
});

it.each([
  refusal(400, 'BadRequest', 'validation failed'),
  refusal(403, 'Forbidden', 'admission webhook "policy" denied the request'),
  refusal(403, 'Forbidden', "ValidatingAdmissionPolicy 'a' with binding 'b' denied request: no"),
  refusal(422, 'Invalid'),
  refusal(500, 'Unknown', 'etcdserver: request is too large'),
])('status: writes Rejected after "$message"', async (cause) => {
  const pass = aPass().failsToWrite(cause);
  expect(await pass.perform(ensurePipelineRunIsCreated)).toEqual(CONTINUED);
  const condition = { reason: 'Rejected', message: expect.stringContaining(cause.message) };
  expect(pass.writes).toMatchObject([{ status: { conditions: [condition] } }]);
});
