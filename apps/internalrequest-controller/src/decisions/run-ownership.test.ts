import { isLabelValue } from '@keelson/kube';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { NAME_LABEL, REQUEST_UID_ANNOTATION } from '../names.ts';
import { aRequest, aRun } from '../objects.fixture.ts';
import { bearsMark, markOf, ownRunOf, runLabelsOf, runNameOf } from './run-ownership.ts';

const upstreamRun = (metadata = {}, request = aRequest()) =>
  aRun(request, undefined, { name: 'internalrequest-abcde', annotations: {}, ...metadata });
const recording = (pipelineRun) => aRequest({ phase: 'Running', status: { pipelineRun } });
const recorded = recording('service/internalrequest-abcde');
const secondOlder = { creationTimestamp: '2026-03-01T09:59:59Z' };

it("a run's name depends on the request's UID alone, and never changes between releases", () => {
  expect(runNameOf(aRequest({ uid: 'abc' }))).toBe('internalrequest-ba7816bf8f01cfea4141');
  expect(runNameOf(aRequest({ uid: 'abc', name: 'x' }))).toBe(runNameOf(aRequest({ uid: 'abc' })));
});

it('a mark takes both the ID and the remote cluster', () => {
  const mark = markOf('id', 'https://hub');
  expect(bearsMark(aRun(aRequest(), undefined, { annotations: mark }), mark)).toBe(true);
  for (const annotations of [markOf('other', 'https://hub'), markOf('id'), {}]) {
    expect(bearsMark(aRun(aRequest(), undefined, { annotations }), mark)).toBe(false);
  }
});

it('every request name gives a valid label of its own', () => {
  const names = fc.stringMatching(/^[a-z][-a-z.]{50,250}[a-z]$/);
  const labelOf = (name) => runLabelsOf(aRequest({ name }))[NAME_LABEL];
  fc.assert(
    fc.property(names, (name) => {
      expect(isLabelValue(labelOf(name))).toBe(true);
      expect(labelOf(name) === name).toBe(name.length <= 63);
      expect(labelOf(`${name}x`)).not.toBe(labelOf(name));
    }),
    { seed: 1 },
  );
});

it.each([
  ['its own run', aRequest(), aRun()],
  ['its own run, whatever its status names', recording('service/other'), aRun()],
  ["upstream's run, by its labels", aRequest(), upstreamRun()],
  ["upstream's recorded run, from a slower clock", recorded, upstreamRun(secondOlder)],
])('a request owns %s', (_, request, run) => {
  expect(ownRunOf(request, [run])).toBe(run);
});

it.each([
  ['the run of a namesake', aRequest(), aRun(aRequest({ uid: 'other' }))],
  ["upstream's run that is older than itself", aRequest(), upstreamRun(secondOlder)],
  ['a recorded run that is far older', recorded, upstreamRun({ creationTimestamp: '2026-01-01' })],
  ["a stranger's run that its status names", recorded, upstreamRun({}, aRequest({ name: 'x' }))],
  [
    "upstream's run, when it was rejected before it started",
    aRequest({ phase: 'Rejected', status: { startTime: undefined } }),
    upstreamRun(),
  ],
  ['another run than the recorded one', recording('service/other'), upstreamRun()],
  ['a run recorded in another namespace', recording('x/internalrequest-abcde'), upstreamRun()],
  [
    'a run with its UID in a label',
    aRequest(),
    upstreamRun({ labels: { [REQUEST_UID_ANNOTATION]: 'request-uid' } }),
  ],
])('a request does not own %s', (_, request, run) => {
  expect(ownRunOf(request, [run])).toBeUndefined();
});
