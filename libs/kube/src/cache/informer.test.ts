import { expect, it } from 'vitest';
import { at, cacheOf, waitFor } from './scripted-cache.fixture.ts';

it('resumes from a bookmark, which wakes nobody', async () => {
  const { changes, watch, send, next } = await cacheOf(at(1));
  send('BOOKMARK', { metadata: { resourceVersion: '9' } });
  watch.end();
  const { searchParams } = new URL((await next('watch')).req.url, 'http://server');
  expect(Object.fromEntries(searchParams)).toEqual({
    watch: 'true',
    allowWatchBookmarks: 'true',
    resourceVersion: '9',
    timeoutSeconds: '290',
  });
  expect(changes).toEqual([]);
});

it('takes a watch that closes at once and empty as a failure', async () => {
  const { cache, watch, next } = await cacheOf();
  const problems = [];
  cache.onStatusChange(() => problems.push(cache.problem?.message));
  // On a slow machine the first may have lasted long enough to count as healthy.
  for (let open = watch; problems.length === 0; open = await next('watch')) open.end();
  expect(problems[0]).toBe('The watch of configmaps closed at once');
});

it('takes a name with a new UID as a deletion and an addition', async () => {
  const { changes, send, answer } = await cacheOf(at(1));
  send('ERROR', { code: 410 });
  await answer('list', { metadata: { resourceVersion: '5' }, items: [at(4, 'second')] });
  await waitFor(() => expect(changes).toHaveLength(2));
  expect(changes).toEqual([
    { previous: at(1), initial: false },
    { current: at(4, 'second'), initial: false },
  ]);
});
