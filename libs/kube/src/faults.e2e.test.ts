import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, expireWatch, loseResponse, refuse, staySilent } from '@keelson/servers';
import { createContext } from '@keelson/tasks';
import { describe, expect, it } from 'vitest';
import { changesOf, ConfigMap, useControlPlane } from './cluster.fixture.ts';
import { ConnectionError, isAlreadyExists } from './index.ts';

const shared = useControlPlane();

async function watching(options, view = {}) {
  const test = await shared.connect(options);
  const cache = test.cluster.cache({ kind: ConfigMap, ...view });
  const changes = changesOf(cache);
  await eventually('the watch is open', () => test.proxy.watches.open().length > 0);
  const cached = (name) =>
    eventually(`${name} is cached`, () => cache.get({ namespace: test.namespace, name }));
  return { ...test, cache, changes, cached };
}

describe.concurrent('a cache', () => {
  it('resumes a dropped watch without a list, and says meanwhile that it is behind', async () => {
    const { proxy, stranger, cache, cached, requests } = await watching();
    const heal = proxy.partition();
    await eventually('the cache knows', () => cache.problem);
    await stranger.create('a');
    heal();
    await cached('a');
    expect([requests('list').length, cache.problem]).toEqual([1, undefined]);
  });

  it('replaces a watch whose socket has gone silent', async () => {
    const { proxy, stranger, cached, logs } = await watching({ watchTimeoutSeconds: 2 });
    await eventually('a watch is silenced', () => {
      const open = proxy.watches.open().length;
      proxy.watches.silence();
      return open > 0;
    });
    await stranger.create('a');
    await cached('a');
    expect(logs).toContain('The watch of configmaps went silent');
  });

  it('replaces a silent watch as soon as an outage that a write met is over', async () => {
    const { client, proxy, stranger, configMap, cached, requests } = await watching();
    proxy.watches.silence();
    proxy.inject(refuse(502), { verb: 'create' });
    proxy.inject(refuse(502), { uri: '/readyz' });
    await stranger.create('a');
    await expect(client.create(ConfigMap, configMap('b'))).rejects.toMatchObject({ code: 502 });
    await cached('a');
    expect(requests('list')).toHaveLength(1);
  });

  it.each([
    ['an HTTP status', refuse(410)],
    ['an event', expireWatch()],
  ])('lists again after a 410 as %s, and reports what it missed', async (_, fault) => {
    const { proxy, stranger, cached, changes } = await watching();
    for (const name of ['deleted', 'replaced', 'same']) await stranger.create(name);
    await cached('same');
    changes.length = 0;

    const heal = proxy.partition();
    await stranger.delete('deleted');
    await stranger.delete('replaced');
    await stranger.create('replaced');
    await stranger.create('added');
    const rule = proxy.inject(fault, { verb: 'watch' });
    heal();
    await cached('added');
    expect(rule.hits).toBe(1);
    expect(changes).toEqual(['-deleted', '+added', '-replaced', '+replaced']);
  });

  it('reads an event that is split inside a character', async () => {
    const { proxy, stranger, cached } = await watching();
    const splitting = proxy.watches.splitCharacters();
    await stranger.create('a', { text: '😀 größer' });
    expect((await cached('a')).data.text).toBe('😀 größer');
    expect(splitting.splits).toBeGreaterThan(0);
  });

  it('starts a list again when a page fails, and shows no half of it', async () => {
    const { cluster, proxy, stranger, requests } = await shared.connect();
    for (const name of ['a', 'b', 'c']) await stranger.create(name);
    proxy.inject(refuse(410), ({ query }) => query.has('continue'));
    const cache = cluster.cache({ kind: ConfigMap, pageSize: 2 });
    const sizes = [];
    cache.subscribe(() => sizes.push(cache.size));
    await cache.whenSynced();
    expect(sizes).toEqual([3, 3, 3]);
    expect(requests('list').map(({ status }) => status)).toEqual([200, 410, 200, 200]);
  });

  it('waits for a CRD that is installed late, and names it', async () => {
    const { cluster, client, namespace, logs } = await shared.connect();
    const kind = { apiVersion: 'late.example/v1', kind: 'Late', plural: 'lates', namespaced: true };
    const [required, optional] = [cluster.cache({ kind }), cluster.cache({ kind, optional: true })];
    await optional.whenSynced();
    expect([optional.installed, optional.list(), cluster.unsynced]).toEqual([
      false,
      [],
      ['lates.late.example'],
    ]);
    expect(logs).toContain('The cluster does not serve lates.late.example: install its CRD');
    await expect(client.get(kind, { namespace, name: 'a' })).rejects.toMatchObject({
      missingKind: true,
    });

    const schema = { openAPIV3Schema: { type: 'object' } };
    const versions = [{ name: 'v1', served: true, storage: true, schema }];
    await shared.plane.installCrds([
      {
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: 'lates.late.example' },
        spec: {
          group: 'late.example',
          scope: 'Namespaced',
          names: { kind: 'Late', plural: 'lates' },
          versions,
        },
      },
    ]);
    const late = { apiVersion: kind.apiVersion, kind: 'Late', metadata: { name: 'a' } };
    await shared.plane.api.post(`/apis/late.example/v1/namespaces/${namespace}/lates`, late);
    await eventually('both have filled', () => required.size === 1 && optional.size === 1);
    expect([optional.installed, cluster.unsynced]).toEqual([true, []]);
  });

  it('says once which permission it lacks, and fills when that is granted', async () => {
    const { plane } = shared;
    await plane.api.post('/api/v1/namespaces/default/serviceaccounts', {
      metadata: { name: 'weak' },
    });
    const token = await plane.serviceAccountToken('default', 'weak');
    const { cluster, logs, requests } = await shared.connect({ credentials: { token } });
    const view = { kind: ConfigMap };
    const loading = cluster.loader.list(view, createContext());
    await eventually('it has tried twice', () => requests('list')[1]?.status);
    expect(logs).toEqual([
      expect.stringMatching(/cannot list resource "configmaps".*: grant that in a role/),
    ]);
    await plane.kubectl([
      'create',
      'clusterrolebinding',
      'weak',
      '--clusterrole=cluster-admin',
      '--serviceaccount=default:weak',
    ]);
    expect(await loading).toEqual([]);
  });
});

describe.concurrent('a client', () => {
  it('waits as a 429 asks, and then succeeds', async () => {
    const { client, proxy, configMap } = await shared.connect();
    proxy.inject(refuse(429, { retryAfterSeconds: 1 }));
    await client.create(ConfigMap, configMap('a'));
    expect(proxy.writes.map(({ status }) => status)).toEqual([429, 201]);
  });

  it('stops after ten such retries', async () => {
    const { client, proxy, configMap } = await shared.connect();
    proxy.inject(refuse(503, { retryAfterSeconds: 0 }), {}, Infinity);
    await expect(client.create(ConfigMap, configMap('a'))).rejects.toMatchObject({ code: 503 });
    expect(proxy.writes).toHaveLength(11);
  });

  it('does not repeat a write whose response is lost, and its cache still learns of it', async () => {
    const { client, proxy, configMap, cached } = await watching();
    proxy.inject(loseResponse(), { verb: 'create' });
    await expect(client.create(ConfigMap, configMap('a'))).rejects.toThrow(ConnectionError);
    expect(proxy.writes).toHaveLength(1);
    await cached('a');
    await expect(client.create(ConfigMap, configMap('a'))).rejects.toSatisfy(isAlreadyExists);
  });

  it('gives up on a silent request, and repeats a read', async () => {
    const { client, proxy, namespace, requests } = await shared.connect({ timeoutMs: 5000 });
    const rule = proxy.inject(staySilent());
    expect(await client.list(ConfigMap, { namespace })).toEqual([]);
    expect([rule.hits, requests('list').length]).toEqual([1, 2]);
  });

  it('ends a request when its signal aborts', async () => {
    const { client, proxy } = await shared.connect();
    const rule = proxy.inject(staySilent());
    const abort = new AbortController();
    const listing = client.list(ConfigMap, {}, { signal: abort.signal });
    await eventually('the request has arrived', () => rule.hits > 0);
    abort.abort(new Error('enough'));
    await expect(listing).rejects.toThrow('enough');
  });

  it('reads a rotated token as soon as the old one is refused', async () => {
    const tokenFile = join(shared.servers.directory, 'rotating-token');
    writeFileSync(tokenFile, 'expired');
    const { client, namespace, proxy } = await shared.connect({ credentials: { tokenFile } });
    await expect(client.list(ConfigMap, { namespace })).rejects.toThrow('renew the kubeconfig');
    const rotate = (exchange) => {
      writeFileSync(tokenFile, `${shared.plane.adminToken}\n`);
      return refuse(401)(exchange);
    };
    proxy.inject(rotate);
    expect(await client.list(ConfigMap, { namespace })).toEqual([]);
  });

  it('uses one connection for many requests', async () => {
    const { client, proxy, configMap } = await shared.connect();
    for (let count = 0; count < 10; count++) await client.create(ConfigMap, configMap(`c${count}`));
    expect(proxy.connections).toBe(1);
  });
});

it('a cache outlives its API server being killed and restarted', async () => {
  const { cluster, proxy, stranger, cached, changes } = await watching();
  let reconnects = 0;
  cluster.onReconnect(() => reconnects++);
  await stranger.create('before');
  await cached('before');
  await shared.plane.kill();
  await eventually(
    'it is seen to be down',
    () => proxy.requests.filter(({ uri }) => uri === '/readyz').length > 2,
  );
  await shared.plane.restart();
  await stranger.create('after');
  await cached('after');
  await eventually('it is seen to be back', () => reconnects === 1);
  expect(changes).toEqual(['+before', '+after']);
});
