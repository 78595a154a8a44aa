import { expect, it } from 'vitest';
import { aRequest, aRun, aTaskRun, CREATED, failed, succeeded } from '../objects.fixture.ts';
import { expiredStatus, failedTasksOf, trackedStatus } from './request-status.ts';

const NOW = '2026-03-01T10:05:00Z';
const running = aRequest({ phase: 'Running' });
const track = (status, taskRuns = []) =>
  trackedStatus(running, aRun(running, status), taskRuns, new Date(NOW));
const ofRun = (status, reason) => ({ conditions: [{ type: 'Succeeded', status, reason }] });

it.each([
  [undefined, 'False', 'Running', CREATED],
  [ofRun('Unknown', 'ResolvingPipelineRef'), 'False', 'Running', CREATED],
  [ofRun('Unknown', 'PipelineRunCouldntCancel'), 'False', 'Running', CREATED],
  [ofRun('True', 'Completed'), 'True', 'Succeeded', NOW],
  [ofRun('False', 'Cancelled'), 'False', 'Failed', CREATED],
  [ofRun('False', 'PipelineRunTimeout'), 'False', 'Failed', CREATED],
])('a run with the status %j makes its request %s and %s', (run, status, reason, since) => {
  const { conditions, startTime, completionTime } = track(run);
  expect(conditions).toMatchObject([{ status, reason, lastTransitionTime: since }]);
  expect(startTime).toBe(CREATED);
  expect(completionTime).toBe(reason === 'Running' ? undefined : NOW);
});

it.each([succeeded, failed])('results are kept untrimmed, and as JSON if not text', (outcome) => {
  const results = [
    { name: 'text', value: ' a\n' },
    { name: 'list', value: ['a'] },
    { name: 'map', value: { a: 'b' } },
  ];
  const expected = { text: ' a\n', list: '["a"]', map: '{"a":"b"}' };
  expect(track({ ...outcome, results }).results).toEqual(expected);
});

it('a success says which spec it is about', () => {
  const edited = aRequest({ phase: 'Running', generation: 2 });
  expect(track(succeeded).conditions).toMatchObject([{ observedGeneration: 1, message: '' }]);
  expect(
    trackedStatus(edited, aRun(running, succeeded), [], new Date(NOW)).conditions,
  ).toMatchObject([
    { observedGeneration: 1, message: expect.stringContaining('the edit did not reach it') },
  ]);
});

it('an overdue request keeps why it waited, and no longer says that it waits', () => {
  const status = { waiting: { reason: 'TooManyRuns', message: 'No slot was free.' } };
  expect(expiredStatus({ ...aRequest(), status }, new Date(NOW))).toEqual({
    conditions: [
      expect.objectContaining({
        reason: 'Failed',
        message: expect.stringMatching(/of 1h, .* No slot was free.$/),
      }),
    ],
    completionTime: NOW,
  });
});

it('has no results when the run has none, or has not ended', () => {
  expect(track(succeeded)).not.toHaveProperty('results');
  expect(track({ results: [{ name: 'a', value: 'b' }] })).not.toHaveProperty('results');
});

it('a failure names each failed task on a line of its own', () => {
  const status = track(failed, [
    aTaskRun('sign', 'False', 'no key\nTask "forged" failed'),
    aTaskRun('fetch', 'True', 'done'),
  ]);
  expect(status.conditions[0].message.split('\n')).toEqual([
    'Failed: Tasks Completed: 1 (Failed: 1)',
    'Task "sign" failed: Failed: no key Task "forged" failed',
  ]);
  expect(failedTasksOf({ status })).toEqual(['sign']);
});

it('a long failure fits a condition, and one long message hides no other', () => {
  const taskRuns = [...'abcdef'].map((task) => aTaskRun(task, 'False', 'é'.repeat(40_000)));
  const { message } = track(failed, taskRuns).conditions[0];
  expect(Buffer.byteLength(message)).toBeLessThanOrEqual(32_768);
  expect(message.match(/(?<=^Task ")\w/gm)).toEqual([...'abcdef']);
});

it('names a task once, however many of its matrix of runs failed', () => {
  const taskRuns = ['amd64', 'arm64'].map((arch) => aTaskRun('sign', 'False', `no ${arch} key`));
  expect(failedTasksOf({ status: track(failed, taskRuns) })).toEqual(['sign']);
});
