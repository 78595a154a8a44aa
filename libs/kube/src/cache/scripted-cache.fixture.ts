import { createContext } from '@keelson/tasks';
import { expect, onTestFinished, vi } from 'vitest';
import { ConfigMap } from '../cluster.fixture.ts';
import { Cluster } from '../index.ts';
import { scriptedServer } from '../http/scripted-server.fixture.ts';

export const ref = { namespace: 'team', name: 'a' };
export const at = (version, uid = 'first') => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { ...ref, uid, resourceVersion: String(version) },
  data: { version: String(version) },
});
export const waitFor = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 });

/** A synced cache whose server answers nothing until the test does. */
export async function cacheOf(...items) {
  const waiting = { list: [], watch: [], write: [] };
  const server = await scriptedServer(({ method, url }, response) => {
    waiting[method === 'GET' ? (url.includes('watch=') ? 'watch' : 'list') : 'write'].push(
      response,
    );
  });
  const next = (verb) => waitFor(() => waiting[verb].shift() ?? expect.fail(`no ${verb} came`));
  const answer = async (verb, body) => (await next(verb)).end(JSON.stringify(body));
  const cluster = new Cluster({ cluster: { server }, user: {} }, createContext());
  onTestFinished(() => cluster.stop());
  const cache = cluster.cache({ kind: ConfigMap });
  cluster.start();
  await answer('list', { metadata: { resourceVersion: '1' }, items });
  const watch = await next('watch');
  const changes = [];
  cache.subscribe((change) => change.initial || changes.push(change));
  return {
    client: cluster.client,
    cache,
    changes,
    next,
    watch,
    answer,
    send: (type, object) => watch.write(`${JSON.stringify({ type, object })}\n`),
  };
}
