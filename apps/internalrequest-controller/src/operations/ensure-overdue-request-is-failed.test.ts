import { expect, it } from 'vitest';
import { aPendingRun, aRequest, aRun, secondsAgo } from '../objects.fixture.ts';
import { ensureOverdueRequestIsFailed } from './ensure-overdue-request-is-failed.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

const aged = (seconds, spec = {}, phase = undefined) =>
  aRequest({ creationTimestamp: secondsAgo(seconds), spec, phase });
const failure = {
  status: {
    conditions: [{ reason: 'Failed', message: expect.stringContaining('nothing was run') }],
  },
};

it.each([
  ['is within the default hour', { request: aged(3500) }],
  ['is within its own timeout', { request: aged(4000, { timeouts: { pipeline: '2h' } }) }],
  ['has no limit', { request: aged(1e6, { timeouts: { pipeline: '0' } }) }],
  ['has started', { request: aged(4000, {}, 'Running'), run: aRun() }],
  [
    'may have run',
    {
      request: aged(4000, {}, 'Running'),
      run: aRun(aRequest(), {}, { deletionTimestamp: secondsAgo(0) }),
    },
  ],
  ['has lost its run', { request: aged(4000, {}, 'Running') }],
  ['is completed', { request: aged(4000, {}, 'Rejected') }],
])('gate: does nothing for a request that %s', async (_, given) => {
  const pass = aPass(given);
  expect(await pass.perform(ensureOverdueRequestIsFailed)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it('error: does not say that nothing ran while the run may have started', async () => {
  const pass = aPass({ request: aged(4000, {}, 'Running'), run: aPendingRun() }).failsToWrite();
  expect(await pass.perform(ensureOverdueRequestIsFailed)).toMatchObject(FAILED);
  expect(pass.writes).toEqual([]);
});

it.each([
  ['is still pending', aPendingRun()],
  ['Tekton has not begun', aRun(aRequest(), {})],
])('work: deletes a run that %s, then fails the request', async (_, run) => {
  const pass = aPass({ request: aged(4000, {}, 'Running'), run });
  expect(await pass.perform(ensureOverdueRequestIsFailed)).toEqual(CONTINUED);
  expect(pass.writes).toMatchObject([{ verb: 'delete', unchangedSince: '1' }, failure]);
  expect(pass.adapter.run).toBeUndefined();
});

it.each([
  [3700, {}],
  [700, { timeouts: { pipeline: '10m' } }],
  [700, { pipeline: { ...aRequest().spec.pipeline, timeouts: { pipeline: '10m' } } }],
])('status: fails a request that has waited %i s with %j', async (seconds, spec) => {
  const pass = aPass({ request: aged(seconds, spec) });
  await pass.perform(ensureOverdueRequestIsFailed);
  expect(pass.writes).toMatchObject([failure]);
  expect(pass.counted).toHaveLength(1);
});
