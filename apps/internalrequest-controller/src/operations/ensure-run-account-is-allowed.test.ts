import { expect, it } from 'vitest';
import { aPendingRun, aRequest } from '../objects.fixture.ts';
import { ensureRunAccountIsAllowed } from './ensure-run-account-is-allowed.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

const runAs = (serviceAccountName, status = 'PipelineRunPending') => ({
  ...aPendingRun(),
  spec: { status, taskRunTemplate: { serviceAccountName } },
});

it.each([
  ['has started', { run: runAs('root', null) }],
  ['its request is running', { request: aRequest({ phase: 'Running' }), run: runAs('root') }],
  ['has a listed account', { run: runAs('signer') }],
  ['has none', { run: aPendingRun() }],
])('gate: keeps a run that %s', async (_, given) => {
  const pass = aPass(given);
  expect(await pass.perform(ensureRunAccountIsAllowed)).toEqual(CONTINUED);
  expect([pass.writes, pass.adapter.run]).toEqual([[], given.run]);
});

it('error: ends the pass, before the run is claimed, when the rejection is not stored', async () => {
  const pass = aPass({ run: runAs('root') }).failsToWrite();
  expect(await pass.perform(ensureRunAccountIsAllowed)).toMatchObject(FAILED);
});

it('status: rejects the request, by the name of the account, and deletes its run', async () => {
  const pass = aPass({ run: runAs('root') });
  expect(await pass.perform(ensureRunAccountIsAllowed)).toEqual(CONTINUED);
  const message = expect.stringMatching(/account "root" is not permitted.*allowedServiceAccounts/);
  expect(pass.writes).toMatchObject([
    { status: { conditions: [{ reason: 'Rejected', message }] } },
    { verb: 'delete' },
  ]);
});
