import { expect, it } from 'vitest';
import { aRequest, aRun, secondsAgo } from '../objects.fixture.ts';
import { ensureDeadlineIsWatched } from './ensure-deadline-is-watched.ts';
import { aPass, CONTINUED } from './pass.fixture.ts';

const request = aRequest({ phase: 'Running', creationTimestamp: secondsAgo(600) });

it('gate: leaves the timeout of a run that Tekton has begun to Tekton', async () => {
  expect(await aPass({ request, run: aRun() }).perform(ensureDeadlineIsWatched)).toEqual(CONTINUED);
});

it('work: wakes at the deadline of a run that Tekton has not begun', async () => {
  const { afterMs } = await aPass({ request, run: aRun(request, {}) }).perform(
    ensureDeadlineIsWatched,
  );
  expect(Math.round(afterMs / 60_000)).toBe(50);
});
