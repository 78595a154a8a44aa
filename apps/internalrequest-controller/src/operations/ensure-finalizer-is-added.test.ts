import { expect, it } from 'vitest';
import { FINALIZER } from '../names.ts';
import { aRequest } from '../objects.fixture.ts';
import { ensureFinalizerIsAdded } from './ensure-finalizer-is-added.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

it.each([
  ['has it', aRequest({ phase: 'Running' })],
  ['is completed', aRequest({ phase: 'Succeeded', finalizers: [] })],
])('gate: does nothing for a request that %s', async (_, request) => {
  const pass = aPass({ request });
  expect(await pass.perform(ensureFinalizerIsAdded)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it('error: ends the pass when the write fails', async () => {
  expect(await aPass().failsToWrite().perform(ensureFinalizerIsAdded)).toMatchObject(FAILED);
});

it("work: adds it beside another owner's, unless the request has changed", async () => {
  const pass = aPass({ request: aRequest({ finalizers: ['other'] }) });
  expect(await pass.perform(ensureFinalizerIsAdded)).toEqual(CONTINUED);
  expect(pass.writes).toMatchObject([
    { metadata: { finalizers: ['other', FINALIZER], resourceVersion: '1' } },
  ]);
});

it('status: writes none', async () => {
  const pass = aPass();
  await pass.perform(ensureFinalizerIsAdded);
  expect(pass.writes.map(({ status }) => status)).toEqual([undefined]);
});
