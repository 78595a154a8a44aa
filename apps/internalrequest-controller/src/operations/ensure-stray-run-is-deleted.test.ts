import { expect, it } from 'vitest';
import { aPendingRun, aRequest, aRun, claiming, CREATED } from '../objects.fixture.ts';
import { ensureStrayRunIsDeleted } from './ensure-stray-run-is-deleted.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

const run = aPendingRun();
const ended = aRequest({ phase: 'Succeeded' });

it.each([
  ['has started', { request: ended, run: aRun() }],
  ['is yet to be claimed', { request: aRequest(claiming('pruned')), run }],
  ['is claimed', { request: aRequest({ phase: 'Running', ...claiming('run-uid') }), run }],
  ['something has held since before an upgrade', { request: aRequest({ phase: 'Running' }), run }],
  ['is ahead of the cached request', { run: aPendingRun(aRequest({ generation: 2 })) }],
])('gate: keeps a run that %s', async (_, given) => {
  const pass = aPass(given);
  expect(await pass.perform(ensureStrayRunIsDeleted)).toEqual(CONTINUED);
  expect([pass.writes, pass.adapter.run]).toEqual([[], given.run]);
});

it('error: ends the pass when the delete fails', async () => {
  const pass = aPass({ request: ended, run }).failsToWrite();
  expect(await pass.perform(ensureStrayRunIsDeleted)).toMatchObject(FAILED);
});

it.each([
  ['has ended', ended, run],
  ['runs with another claim', aRequest({ phase: 'Running', ...claiming('first') }), run],
  ['was edited since', aRequest({ generation: 2 }), run],
  ['is losing it to a pruner', aRequest(), aPendingRun(aRequest(), { deletionTimestamp: CREATED })],
])('work: deletes the pending run of a request that %s', async (_, request, run) => {
  const pass = aPass({ request, run });
  expect(await pass.perform(ensureStrayRunIsDeleted)).toEqual(CONTINUED);
  expect(pass.writes).toMatchObject([{ verb: 'delete', uid: 'run-uid', unchangedSince: '1' }]);
  expect(pass.adapter.run).toBeUndefined();
});
