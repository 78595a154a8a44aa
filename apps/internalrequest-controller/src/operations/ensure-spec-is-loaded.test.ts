import { InternalRequest } from '@keelson/api-konflux';
import { expect, it } from 'vitest';
import { aPendingRun, aRequest, aRun } from '../objects.fixture.ts';
import { ensureSpecIsLoaded } from './ensure-spec-is-loaded.ts';
import { aPass, CONTINUED, FAILED } from './pass.fixture.ts';

const request = { ...aRequest(), spec: undefined };

it.each([
  ['has its spec', {}],
  ['has started', { request, run: aRun() }],
])('gate: reads nothing for a request that %s', async (_, given) => {
  const pass = aPass(given).failsToLoad(InternalRequest, 'live.get');
  expect(await pass.perform(ensureSpecIsLoaded)).toEqual(CONTINUED);
});

it('error: a read that fails does not pass for a missing spec', async () => {
  const pass = aPass({ request }).failsToLoad(InternalRequest, 'live.get');
  expect(await pass.perform(ensureSpecIsLoaded)).toMatchObject(FAILED);
});

it.each([undefined, aPendingRun()])('work: reads the spec before the start', async (run) => {
  const pass = aPass({ request, run }).loads(InternalRequest, 'live.get', aRequest());
  expect(await pass.perform(ensureSpecIsLoaded)).toEqual(CONTINUED);
  expect(pass.adapter.request).toEqual(aRequest());
});

it.each([
  ['changed', aRequest({ phase: 'Running', resourceVersion: '9' })],
  ['gone', undefined],
])('work: begins again when the request has %s', async (_, live) => {
  const pass = aPass({ request }).loads(InternalRequest, 'live.get', live);
  expect(await pass.perform(ensureSpecIsLoaded)).toEqual({ kind: 'requeue' });
});
