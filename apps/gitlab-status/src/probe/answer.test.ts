import { expect, it } from 'vitest';
import { readAnswer } from './answer.ts';

const ok = [{ status: 'ok' }];
const failed = [{ status: 'failed', message: 'refused' }];
const healthy = { status: 'ok', master_check: ok, db_check: ok, cache_check: ok, gitaly_check: ok };

// The results are for the database, Redis and Gitaly.
it.each([
  ['every check passes', 200, healthy, 'Passed Passed Passed'],
  ['the database fails', 503, { ...healthy, db_check: failed }, 'Failed Passed Passed'],
  [
    'a Redis store of a later version fails',
    503,
    { ...healthy, novel_check: failed },
    'Passed Failed Passed',
  ],
  ['only the Puma master fails', 503, { ...healthy, master_check: failed }, 'Passed Passed Passed'],
  ['the checks are missing', 200, { status: 'ok', master_check: ok }, 'Unknown Unknown Unknown'],
  ['one check has another shape', 200, { ...healthy, db_check: 'fine' }, 'Unknown Passed Passed'],
  [
    'PostgreSQL raises',
    500,
    { status: 'failed', message: 'PG::ConnectionBad : no route' },
    'Failed Unknown Unknown',
  ],
  [
    'Redis raises',
    500,
    { status: 'failed', message: 'Redis::CannotConnectError : x' },
    'Unknown Failed Unknown',
  ],
  [
    'something else raises',
    500,
    { status: 'failed', message: 'NoMethodError' },
    'Unknown Unknown Unknown',
  ],
  ['the JSON is not an object', 200, null, 'Unknown Unknown Unknown'],
  ['a proxy answers', 502, healthy, 'Unknown Unknown Unknown'],
])('reads an answer in which %s', (_, status, body, expected) => {
  const results = readAnswer(status, JSON.stringify(body)).map(({ result }) => result);
  expect(results.join(' ')).toBe(expected);
});

it('finds and names a dead shard behind a 200', () => {
  const gitaly_check = [
    { status: 'ok', labels: { shard: 'default' } },
    { ...failed[0], labels: { shard: 'archive' } },
  ];
  expect(readAnswer(200, JSON.stringify({ ...healthy, gitaly_check }))[2]).toEqual({
    name: 'Gitaly',
    result: 'Failed',
    message: 'shard archive (refused)',
  });
});
