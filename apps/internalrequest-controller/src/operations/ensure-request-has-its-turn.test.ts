import { expect, it } from 'vitest';
import { aRequest } from '../objects.fixture.ts';
import { ensureRequestHasItsTurn } from './ensure-request-has-its-turn.ts';
import { aPass, CONTINUED, FAILED, STOPPED } from './pass.fixture.ts';

const capReached = () => false;

it('gate: does not hold back a request that has started', async () => {
  const pass = aPass({ request: aRequest({ phase: 'Running' }), mayStart: capReached });
  expect(await pass.perform(ensureRequestHasItsTurn)).toEqual(CONTINUED);
  expect(pass.writes).toEqual([]);
});

it('error: starts nothing when the queue fails', async () => {
  const mayStart = () => {
    throw FAILED.error.cause;
  };
  expect(await aPass({ mayStart }).perform(ensureRequestHasItsTurn)).toMatchObject(FAILED);
});

it('work: lets a request through when its turn has come', async () => {
  expect(await aPass().perform(ensureRequestHasItsTurn)).toEqual(CONTINUED);
});

it('status: a request waits with none', async () => {
  const pass = aPass({ mayStart: capReached });
  expect(await pass.perform(ensureRequestHasItsTurn)).toEqual(STOPPED);
  expect(pass.writes).toEqual([]);
});
