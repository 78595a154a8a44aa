import { ApiError } from '@keelson/kube';
import { createContext, joinErrors, requeueWithError } from '@keelson/tasks';
import { expect, it } from 'vitest';
import { failureOf, reporterKey, reportOutcome } from './failure-report.ts';
import { NotOursError, setReadiness, TerminalError } from './index.ts';
import { isExplained } from './status-reporter.ts';

const refusal = (code, reason) =>
  new ApiError({ method: 'POST', subject: 'pods' }, code, { reason, message: `it is ${reason}` });
const secretive = new Error('https://user:s3cret@example.com did not answer');
const strangers = new NotOursError({ kind: 'Pod', metadata: { name: 'a' } });

it.each([
  [new TerminalError('no'), 0, 'Stalled TerminalError: no'],
  [strangers, 0, `Stalled ObjectNotOurs: ${strangers.message}`],
  [refusal(422, 'Invalid'), 0, 'Stalled WriteRefused: it is Invalid'],
  [joinErrors([secretive, new TerminalError('no')]), 0, 'Stalled TerminalError: no'],
  [refusal(403, 'Forbidden'), 9000, undefined],
  [refusal(403, 'Forbidden'), 10_000, 'Reconciling KeepsFailing: it is Forbidden'],
  [
    secretive,
    10_000,
    "Reconciling KeepsFailing: Reconciling keeps failing: see the operator's log",
  ],
  [refusal(409, 'Conflict'), 10_000, undefined],
])('%s, after %i ms of failures, is reported as %s', (error, failingForMs, expected) => {
  const failure = failureOf(error, failingForMs);
  expect(failure && `${failure.state} ${failure.reason}: ${failure.message}`).toBe(expected);
});

it.each([
  ['Ready', 'Own', 2, 'Reconciling', false],
  ['Ready', 'Own', 2, 'Stalled', false],
  ['Reconciling', 'Own', 2, 'Reconciling', true],
  ['Reconciling', 'Own', 1, 'Reconciling', false],
  ['Reconciling', 'Own', 2, 'Stalled', false],
  ['Stalled', 'Own', 2, 'Reconciling', true],
  ['Stalled', 'Own', 2, 'Stalled', true],
  ['Stalled', 'Own', 1, 'Stalled', false],
  ['Stalled', 'ObjectNotOurs', 2, 'Stalled', false],
])(
  '%s for the reason %s, at generation %i of 2, explains a %s failure: %s',
  (state, reason, observedGeneration, failing, expected) => {
    const conditions = setReadiness([], { state, reason, message: '', observedGeneration });
    const object = { metadata: { generation: 2 }, status: { conditions } };
    expect(isExplained(object, { state: failing })).toBe(expected);
  },
);

it('a terminal error whose report fails is no longer terminal alone, and so is tried again', async () => {
  const [context, terminal, lost] = [createContext(), new TerminalError('no'), new Error('lost')];
  context.state.set(reporterKey, () => Promise.reject(lost));
  const { error } = await reportOutcome(requeueWithError(terminal), 0, context);
  expect(error.errors).toEqual([terminal, lost]);
});
