import { InternalRequest, InternalServicesConfig } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { expect, it } from 'vitest';
import { aRequest, aRun } from '../objects.fixture.ts';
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

it.each([InternalRequest, InternalServicesConfig])(
  'error: creates nothing when the $kind cannot be read',
  async (kind) => {
    const pass = aPass().failsToLoad(kind, 'get').failsToLoad(kind, 'live.get');
    expect(await pass.perform(ensurePipelineRunIsCreated)).toMatchObject(FAILED);
    expect(pass.writes).toEqual([]);
  },
);

it.each([
  refusal(403, 'Forbidden', 'exceeded quota'),
  refusal(404, 'NotFound'),
  refusal(500, 'InternalError', 'failed calling webhook'),
  refusal(409, 'AlreadyExists'),
])('error: tries again after "$message"', async (cause) => {
  const pass = aPass()
    .failsToWrite(cause)
    .loads(PipelineRun, 'live.get', aRun(aRequest({ uid: 'other' })));
  expect(await pass.perform(ensurePipelineRunIsCreated)).toMatchObject({ error: { cause } });
  expect(pass.writes).toEqual([]);
});

it('work: creates the run', async () => {
  const pass = aPass({ request: aRequest({ spec: { serviceAccount: 'signer' } }) });
  expect(await pass.perform(ensurePipelineRunIsCreated)).toEqual(CONTINUED);
  expect(pass.writes).toMatchObject([
    { verb: 'create', spec: { taskRunTemplate: { serviceAccountName: 'signer' } } },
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

it.each([
  ['finished', aRequest({ phase: 'Succeeded', resourceVersion: '9' })],
  ['gone', undefined],
])('work: creates nothing from a stale copy of a request that has %s', async (_, live) => {
  const pass = aPass().loads(InternalRequest, 'live.get', live);
  expect(await pass.perform(ensurePipelineRunIsCreated)).toEqual({ kind: 'requeue' });
  expect(pass.writes).toEqual([]);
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
