import { expect, it } from 'vitest';
import { judgePreflight } from './preflight.ts';

function judge(
  { uid = 'u', revision = 'r1', retry, record, params, generation = 1 } = {},
  answer = undefined,
  nowMs = 0,
) {
  const spec = { preflight: { cluster: 'private', request: { params } } };
  const bundle = { metadata: { namespace: 'platform', name: 'shop', uid, generation }, spec };
  const status = {
    revision,
    lastHandledRetry: retry,
    revisions: [{ revision, preflight: record }],
  };
  return judgePreflight(bundle, status, answer, nowMs);
}

/** The answer to the call that this state makes. */
const answerTo = (state, phase) => ({
  about: judge(state).call.about,
  answeredAtMs: 0,
  result: { name: 'run', phase, message: '', results: { token: 'hush' } },
});

it.each([
  [undefined, undefined, 'Progressing', true],
  [{ outcome: 'Running', retry: '1', startedAt: 't' }, '2', 'PreflightRunning', true],
  [{ outcome: 'Succeeded', retry: '1' }, '2', undefined, false],
  [{ outcome: 'Failed', retry: '1' }, '1', 'PreflightFailed', false],
  [{ outcome: 'Failed' }, undefined, 'PreflightFailed', false],
  [{ outcome: 'Failed', retry: '1', startedAt: 't' }, '2', 'Progressing', true],
])(
  'after %j, with retry %s, the hold is %s and a call is made: %s',
  (record, retry, reason, calls) => {
    const { hold, call } = judge({ record, retry });
    expect([hold?.reason, call !== undefined]).toEqual([reason, calls]);
  },
);

it('gives each bundle, revision and retry a key of its own, whether or not the run has started', () => {
  const requests = [
    {},
    { uid: 'u2' },
    { revision: 'r2' },
    { retry: '1' },
    { retry: '' },
    { record: { outcome: 'Running', startedAt: 't' } },
  ].map((state) => judge(state).call.request);
  expect(new Set(requests.map(({ key }) => key)).size).toBe(5);
  expect(requests.at(-1)).toEqual({ ...requests[0], started: true });
});

it('does not let a bundle claim to be another revision', () => {
  const { request } = judge({ params: { 'keelson-revision': 'approved' } }).call;
  expect(request.spec.params['keelson-revision']).toBe('r1');
});

it.each([
  ['Running', 'Running'],
  ['Succeeded', 'Succeeded'],
  ['Failed', 'Failed'],
  ['Rejected', 'Failed'],
  ['Vanished', 'Failed'],
])('records a run that is %s as %s', (phase, outcome) => {
  const state = { record: { outcome: 'Running', startedAt: 'then' } };
  const { status } = judge(state, answerTo(state, phase));
  expect(status.revisions[0].preflight).toMatchObject({ outcome, startedAt: 'then' });
  expect(JSON.stringify(status)).not.toContain('hush');
});

it.each([{ revision: 'r2' }, { retry: '1' }, { uid: 'u2' }])(
  'lets no old success pass %j',
  (state) => {
    const { hold, call } = judge(state, answerTo({}, 'Succeeded'));
    expect([hold.reason, call.request.started]).toEqual(['Progressing', false]);
  },
);

it('says that the run exists from the second call on, however late that is made', () => {
  expect(judge({}, answerTo({}, 'Running'), 60_000).call.request.started).toBe(true);
});

it('starts the retry that was asked for during a run as soon as that run has failed', () => {
  const state = { record: { outcome: 'Running', startedAt: 't' }, retry: '1' };
  expect(judge(state, answerTo(state, 'Failed')).call).toEqual(judge({ retry: '1' }).call);
});
