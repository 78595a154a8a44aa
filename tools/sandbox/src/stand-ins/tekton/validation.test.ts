import { expect, it } from 'vitest';
import { objectionsTo } from './validation.ts';

const url = { name: 'url', value: 'https://git.example.com/catalog.git' };
const run = (spec = {}, name = 'run') => ({
  metadata: { name, namespace: 'service' },
  spec: { pipelineRef: { resolver: 'git', params: [url] }, ...spec },
});

it.each([
  [{ pipelineRef: { resolver: 'git', params: [url, url] } }, 'pipelineRef.params[url]'],
  [{ pipelineRef: { resolver: '' } }, 'missing field(s)'],
  [{ params: [url, url] }, 'spec.params[url].name'],
  [{ params: [{ name: 'a', value: 'x $(tasks.t.results.r)' }] }, '[tasks.t.results.r]'],
  [{ timeouts: { pipeline: '1d' } }, 'invalid duration'],
  [{ timeouts: { finally: '-1s' } }, '-1s should be >= 0'],
  [{ timeouts: { pipeline: '5m', tasks: '6m' } }, '6m0s should be <= pipeline'],
  [{ timeouts: { finally: '2h' } }, '2h0m0s should be <= pipeline'],
  [{ timeouts: { pipeline: '5m', tasks: '0' } }, '(no timeout)'],
  [{ timeouts: { pipeline: '5m', tasks: '3m', finally: '3m' } }, '3m0s + 3m0s'],
  [{ timeouts: { pipeline: '0', tasks: '3m', finally: '3m' } }, '3m0s + 3m0s'],
])('refuses %j', (spec, cause) => {
  expect(objectionsTo(run(spec))).toEqual([expect.stringContaining(cause)]);
});

it.each([
  { timeouts: { pipeline: '1h0m0s', tasks: '55m0s', finally: '5m0s' } },
  { timeouts: { pipeline: '0', tasks: '9h' } },
  { params: [{ name: 'a', value: '$(params.b)' }] },
])('accepts %j', (spec) => {
  expect(objectionsTo(run(spec))).toEqual([]);
});

it('refuses a name of more than 63 characters', () => {
  expect(objectionsTo(run({}, 'a'.repeat(63)))).toEqual([]);
  expect(objectionsTo(run({}, 'a'.repeat(64)))).toHaveLength(1);
});

it('lets only spec.status change, and only until the run is done', () => {
  const cancelled = run({ status: 'Cancelled' });
  const done = { ...run(), status: { conditions: [{ type: 'Succeeded', status: 'True' }] } };
  expect(objectionsTo(cancelled, run())).toEqual([]);
  expect(objectionsTo(run({ params: [url] }), run())[0]).toContain('only status updates');
  expect(objectionsTo(cancelled, done)[0]).toContain('no updates are allowed');
});
