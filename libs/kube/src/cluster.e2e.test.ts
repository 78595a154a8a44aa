import { around, eventually, refuse } from '@keelson/servers';
import { createContext } from '@keelson/tasks';
import { describe, expect, it } from 'vitest';
import { changesOf, ConfigMap, useControlPlane } from './cluster.fixture.ts';
import { overrideLoad, patchObject, patchStatus, updateStatus } from './index.ts';

const shared = useControlPlane();

async function cached(view = {}) {
  const test = await shared.connect();
  const cache = test.cluster.cache({ kind: ConfigMap, ...view });
  await cache.whenSynced();
  const get = (name) => cache.get({ namespace: test.namespace, name });
  /** Waits until the watch has delivered everything that came before. */
  const catchUp = async () => {
    await test.stranger.create('marker', {}, { labels: view.selector?.matchLabels });
    await eventually('the watch has caught up', () => get('marker'));
  };
  return { ...test, cache, get, catchUp, changes: changesOf(cache) };
}

describe.concurrent('a cache whose watch lags', () => {
  it('shows our writes at once, and is not set back by their echoes', async () => {
    const { client, proxy, configMap, get, catchUp, changes } = await cached();
    const release = proxy.watches.hold();
    const first = await client.create(ConfigMap, configMap('a', { step: '1' }));
    await client.patch(ConfigMap, first.metadata, { data: { step: '2' } });
    expect(get('a').data).toEqual({ step: '2' });
    await client.delete(ConfigMap, first.metadata);
    expect(get('a')).toBeUndefined();
    await client.delete(ConfigMap, (await client.create(ConfigMap, configMap('a'))).metadata);
    await client.create(ConfigMap, configMap('a', { step: '3' }));
    release();
    await catchUp();
    expect(get('a').data).toEqual({ step: '3' });
    expect(changes).toEqual(['+a', '~a', '-a', '+a', '-a', '+a', '+marker']);
  });

  it('shows an object created without an echo at once only if it holds metadata alone', async () => {
    const { cluster, client, proxy, configMap, get, catchUp } = await cached();
    const names = cluster.cache({ kind: ConfigMap, metadataOnly: true });
    await names.whenSynced();
    const release = proxy.watches.hold();
    const created = await client.createWithoutEcho(ConfigMap, configMap('a', { large: 'body' }));
    expect(Object.keys(created).sort()).toEqual(['apiVersion', 'kind', 'metadata']);
    expect(names.get(created.metadata)).toMatchObject({
      kind: 'ConfigMap',
      metadata: { uid: created.metadata.uid },
    });
    expect(get('a')).toBeUndefined();
    release();
    await catchUp();
    expect(get('a').data).toEqual({ large: 'body' });
  });

  it("still follows a stranger's changes after ours", async () => {
    const { client, proxy, configMap, stranger, get, catchUp } = await cached();
    const release = proxy.watches.hold();
    await client.create(ConfigMap, configMap('edited'));
    await client.delete(ConfigMap, (await client.create(ConfigMap, configMap('revived'))).metadata);
    await stranger.patch('edited', { data: { by: 'stranger' } });
    await stranger.create('revived', { by: 'stranger' });
    release();
    await catchUp();
    expect([get('edited').data.by, get('revived').data.by]).toEqual(['stranger', 'stranger']);
  });

  it('keeps an object that a finalizer holds, until we remove the last one', async () => {
    const { client, proxy, configMap, get, catchUp, changes } = await cached();
    const release = proxy.watches.hold();
    const { metadata } = await client.create(
      ConfigMap,
      configMap('a', {}, { finalizers: ['a.example/b'] }),
    );
    await client.delete(ConfigMap, metadata);
    expect(get('a').metadata.deletionTimestamp).toBeDefined();
    await client.patch(ConfigMap, metadata, { metadata: { finalizers: [] } });
    expect(get('a')).toBeUndefined();
    release();
    await catchUp();
    expect(changes).toEqual(['+a', '~a', '-a', '+marker']);
  });

  it('drops an object that our write takes out of its selector', async () => {
    const labels = { ours: 'true' };
    const { client, proxy, configMap, catchUp, changes } = await cached({
      selector: { matchLabels: labels },
    });
    const release = proxy.watches.hold();
    await client.create(ConfigMap, configMap('other'));
    const { metadata } = await client.create(ConfigMap, configMap('a', {}, { labels }));
    await client.patch(ConfigMap, metadata, { metadata: { labels: null } });
    release();
    await catchUp();
    expect(changes).toEqual(['+a', '-a', '+marker']);
  });

  it('keeps the writes that we make while a list is on its way', async () => {
    const { client, proxy, configMap, catchUp, changes } = await cached();
    const doomed = await client.create(ConfigMap, configMap('doomed'));
    await eventually('the watch is open', () => proxy.watches.open().length > 0);
    const after = async () => {
      await client.create(ConfigMap, configMap('born'));
      await client.delete(ConfigMap, doomed.metadata);
    };
    proxy.inject(around({ after }), { verb: 'list' });
    proxy.watches.expire();
    await eventually('the writes are made', () => changes.includes('-doomed'));
    await catchUp();
    expect(changes).toEqual(['+doomed', '+born', '-doomed', '+marker']);
  });
});

describe.concurrent('a view', () => {
  it('gives frozen objects without managedFields, and keeps its indexes current', async () => {
    const { stranger, cache, get, catchUp } = await cached({
      indexes: { team: ({ data }) => [data?.team] },
    });
    await stranger.create('a', { team: 'red' });
    await stranger.create('b', { team: 'red' });
    await stranger.patch('b', { data: { team: 'blue' } });
    await catchUp();
    expect([cache.lookup('team', 'red'), cache.lookup('team', 'blue')]).toEqual([
      [get('a')],
      [get('b')],
    ]);
    expect(get('a').metadata).not.toHaveProperty('managedFields');
    expect(() => (get('a').data.team = 'green')).toThrow(TypeError);
  });

  it('may select by field, which keeps out our own writes too', async () => {
    const { client, configMap, catchUp, changes } = await cached({
      fieldSelector: 'metadata.name!=other',
    });
    for (const name of ['other', 'a']) await client.create(ConfigMap, configMap(name));
    await catchUp();
    expect(changes).toEqual(['+a', '+marker']);
  });

  it('may hold metadata alone', async () => {
    const { client, configMap, stranger, get, catchUp } = await cached({ metadataOnly: true });
    await stranger.create('theirs', { large: 'x' });
    await client.create(ConfigMap, configMap('ours', { large: 'x' }));
    await catchUp();
    for (const name of ['theirs', 'ours']) {
      expect(get(name)).toEqual({
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: expect.anything(),
      });
    }
  });

  it('is not stopped by an object that trips its transform, an index or a subscriber', async () => {
    const trip = (where) => (object) => {
      if (object.metadata.name === where) throw new Error(where);
      return where === 'index' ? [] : object;
    };
    const { stranger, cache, catchUp, changes } = await cached({
      transform: trip('transform'),
      indexes: { any: trip('index') },
    });
    cache.subscribe(({ current }) => trip('subscriber')(current));
    for (const name of ['transform', 'index', 'subscriber']) await stranger.create(name);
    await catchUp();
    expect(changes).toEqual(['+index', '+subscriber', '+marker']);
  });

  it('may span several namespaces, and no others', async () => {
    const tests = await Promise.all([shared.connect(), shared.connect(), shared.connect()]);
    for (const { stranger } of tests) await stranger.create('a');
    const namespaces = tests.slice(0, 2).map(({ namespace }) => namespace);
    const found = await tests[0].cluster.loader.list(
      { kind: ConfigMap, namespaces },
      createContext(),
    );
    expect(found.map(({ metadata }) => metadata.namespace).sort()).toEqual(namespaces.sort());
  });
});

describe.concurrent('a loader', () => {
  it('gives not found as a value, and any other failure as an error', async () => {
    const {
      cluster: { loader },
      proxy,
      namespace,
    } = await shared.connect();
    const [ref, context] = [{ namespace, name: 'none' }, createContext()];
    expect(await loader.get({ kind: ConfigMap }, ref, context)).toBeUndefined();
    expect(await loader.live.get(ConfigMap, ref, context)).toBeUndefined();
    proxy.inject(refuse(500), { verb: 'get' });
    await expect(loader.live.get(ConfigMap, ref, context)).rejects.toMatchObject({ code: 500 });
  });

  it('lets a test override one call, and leaves the others real', async () => {
    const {
      cluster: { loader },
      stranger,
      namespace,
    } = await shared.connect();
    await stranger.create('a');
    const [view, ref, context] = [{ kind: ConfigMap }, { namespace, name: 'a' }, createContext()];
    overrideLoad(context, ConfigMap, 'get', { result: undefined });
    overrideLoad(context, ConfigMap, 'live.get', { error: new Error('boom') });
    expect(await loader.get(view, ref, context)).toBeUndefined();
    await expect(loader.live.get(ConfigMap, ref, context)).rejects.toThrow('boom');
    expect(await loader.list(view, context)).toHaveLength(1);
    expect(await loader.get(view, ref, createContext())).toBeDefined();
  });
});

describe.concurrent('a write', () => {
  it('of a status sends the difference, or nothing', async () => {
    const { client, proxy, namespace } = await shared.connect();
    const kind = { apiVersion: 'v1', kind: 'Pod', plural: 'pods', namespaced: true };
    const spec = { containers: [{ name: 'a', image: 'a' }] };
    const pod = await client.create(kind, {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { namespace, name: 'a' },
      spec,
    });
    const say = (draft) => (draft.status.message = 'hello');
    const updated = await updateStatus(client, kind, pod, say);
    expect(await updateStatus(client, kind, updated, say)).toBe(updated);
    expect(pod.status.message).toBeUndefined();
    expect(proxy.writes.slice(1).map(({ subresource, body }) => [subresource, body])).toEqual([
      [
        'status',
        {
          metadata: { resourceVersion: pod.metadata.resourceVersion },
          status: { message: 'hello' },
        },
      ],
    ]);
  });

  it('that replaces a status changes nothing else, and fails as stale on an outdated object', async () => {
    const { client, proxy, namespace } = await shared.connect();
    const kind = {
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      plural: 'resourcequotas',
      namespaced: true,
    };
    const [before, after] = [{ hard: { pods: '1' } }, { hard: { pods: '2' } }];
    const metadata = { namespace, name: 'a' };
    const quota = await client.create(kind, {
      apiVersion: 'v1',
      kind: kind.kind,
      metadata,
      spec: before,
    });
    const put = (from) =>
      patchStatus(client, kind, { ...from, spec: after }, after, { replace: true });
    const stored = await put(quota);
    expect(stored).toMatchObject({ spec: before, status: after });
    await put(stored);
    expect(proxy.writes.map(({ verb }) => verb)).toEqual(['create', 'update']);
    await expect(put(quota)).rejects.toMatchObject({ stale: true });
  });

  it('from an outdated baseline fails as stale', async () => {
    const { client, stranger } = await shared.connect();
    const baseline = await stranger.create('a');
    const edit = () =>
      patchObject(client, ConfigMap, baseline, (draft) => (draft.data = { by: 'us' }));
    await stranger.patch('a', { data: { by: 'stranger' } });
    await expect(edit()).rejects.toMatchObject({ stale: true });
    const unchanged = { ...baseline.metadata, unchangedSince: baseline.metadata.resourceVersion };
    await expect(client.delete(ConfigMap, unchanged)).rejects.toMatchObject({ stale: true });
    await stranger.delete('a');
    await expect(edit()).rejects.toMatchObject({ stale: true });
  });

  it('to a missing namespace also fails as stale, and names the namespace', async () => {
    const { client, configMap } = await shared.connect();
    await expect(
      client.apply(ConfigMap, configMap('a', {}, { namespace: 'absent' })),
    ).rejects.toMatchObject({ stale: true, message: 'namespaces "absent" not found' });
  });

  it('that deletes spares a newer object of the same name', async () => {
    const { client, stranger } = await shared.connect();
    const { metadata } = await stranger.create('a');
    await stranger.delete('a');
    await client.delete(ConfigMap, metadata);
    const newer = await stranger.create('a');
    await client.delete(ConfigMap, metadata);
    expect(await client.get(ConfigMap, metadata)).toEqual(newer);
  });
});
