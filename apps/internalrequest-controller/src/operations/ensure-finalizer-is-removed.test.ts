import { expect, it } from 'vitest';
import { FINALIZER } from '../names.ts';
import { aRequest } from '../objects.fixture.ts';
import { ensureFinalizerIsRemoved } from './ensure-finalizer-is-removed.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

const request = aRequest({ phase: 'Succeeded', finalizers: [FINALIZER, 'other'] });

it.each([
  ['is running', aRequest({ phase: 'Running' })],
  ['lacks it', aRequest({ phase: 'Succeeded', finalizers: ['other'] })],
])('gate: does nothing for a request that %s', async (_, request) => {
  const pass = aPass({ request });
  expect(await pass.perform(ensureFinalizerIsRemoved)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it('error: ends the pass when the write fails', async () => {
  expect(await aPass({ request }).failsToWrite().perform(ensureFinalizerIsRemoved)).toMatchObject(
    FAILED,
  );
});

it('work: removes only its own, unless the request has changed', async () => {
  const pass = aPass({ request });
  expect(await pass.perform(ensureFinalizerIsRemoved)).toEqual(CONTINUED);
  expect(pass.writes).toMatchObject([
    { metadata: { finalizers: ['other'], resourceVersion: '1' } },
  ]);
});

it('status: writes none', async () => {
  const pass = aPass({ request });
  await pass.perform(ensureFinalizerIsRemoved);
  expect(pass.writes.map(({ status }) => status)).toEqual([undefined]);
});
