import { InternalServicesConfig } from '@keelson/api-konflux';
import { expect, it } from 'vitest';
import { aConfig, aRequest, aRun } from '../objects.fixture.ts';
import { ensureRequestIsAllowed } from './ensure-request-is-allowed.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

const stranger = aRequest({ namespace: 'stranger' });

it.each([
  ['has a run', { request: stranger, run: aRun(stranger) }],
  ['is running', { request: aRequest({ namespace: 'stranger', phase: 'Running' }) }],
])('gate: does not judge a request that %s', async (_, given) => {
  const pass = aPass(given);
  expect(await pass.perform(ensureRequestIsAllowed)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it.each(['get', 'live.get'])(
  'error: rejects nothing when the %s of the config fails',
  async (method) => {
    const pass = aPass({ request: stranger }).failsToLoad(InternalServicesConfig, method);
    expect(await pass.perform(ensureRequestIsAllowed)).toMatchObject(FAILED);
    expect(pass.writes).toEqual([]);
  },
);

it('work: lets an allowed request through', async () => {
  const pass = aPass();
  expect(await pass.perform(ensureRequestIsAllowed)).toEqual(CONTINUED);
  expect(pass.adapter.isNew).toBe(true);
});

it('work: waits for a cache that is behind a mended config', async () => {
  const pass = aPass().loads(InternalServicesConfig, 'get', aConfig({ allowList: [] }));
  expect(await pass.perform(ensureRequestIsAllowed)).toEqual({ kind: 'requeue' });
  expect(pass.writes).toEqual([]);
});

it('status: writes Rejected, and counts it', async () => {
  const pass = aPass({ request: stranger });
  await pass.perform(ensureRequestIsAllowed);
  expect(pass.writes).toMatchObject([{ status: { conditions: [{ reason: 'Rejected' }] } }]);
  expect(pass.counted).toHaveLength(1);
});
