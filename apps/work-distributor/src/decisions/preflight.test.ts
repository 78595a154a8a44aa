import { expect, it } from 'vitest';
import { callFor, recordOf, runToFollow } from './preflight.ts';

it.each([
  [undefined, undefined, { retry: undefined }],
  [{ outcome: 'Running', retry: '1', startedAt: 't' }, '2', { retry: '1', startedAt: 't' }],
  [{ outcome: 'Succeeded', retry: '1' }, '2', undefined],
  [{ outcome: 'Failed', retry: '1' }, '1', undefined],
  [{ outcome: 'Failed' }, undefined, undefined],
  [{ outcome: 'Failed', retry: '1', startedAt: 't' }, '2', { retry: '2' }],
])('after %j, with retry %s, the run to follow is %j', (record, retry, expected) => {
  expect(runToFollow(record, retry)).toEqual(expected);
});

const bundle = (uid) => ({ metadata: { namespace: 'platform', name: 'shop', uid } });

it('gives each bundle, revision and retry a key of its own, whether or not the run has started', () => {
  const calls = [
    ['u1', {}, 'r1'],
    ['u2', {}, 'r1'],
    ['u1', {}, 'r2'],
    ['u1', { retry: '1' }, 'r1'],
    ['u1', { retry: '' }, 'r1'],
    ['u1', { startedAt: 't' }, 'r1'],
  ].map(([uid, run, revision]) => callFor(bundle(uid), {}, run, revision));
  expect(new Set(calls.map(({ key }) => key)).size).toBe(5);
  expect(calls.at(-1)).toEqual({ ...calls[0], started: true });
});

it('does not let a bundle claim to be another revision', () => {
  const { spec } = callFor(bundle('u'), { params: { 'keelson-revision': 'approved' } }, {}, 'r1');
  expect(spec.params['keelson-revision']).toBe('r1');
});

it.each([
  ['Running', 'Running'],
  ['Succeeded', 'Succeeded'],
  ['Failed', 'Failed'],
  ['Rejected', 'Failed'],
  ['Vanished', 'Failed'],
])('records a run that is %s as %s', (phase, outcome) => {
  const progress = { name: 'run', phase, message: '', results: { token: 'hush' } };
  const record = recordOf(progress, { startedAt: 'then' }, new Date());
  expect(record).toMatchObject({ outcome, startedAt: 'then' });
  expect(JSON.stringify(record)).not.toContain('hush');
});
