import { once } from 'node:events';
import { get } from 'node:https';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import {
  RawApi,
  Servers,
  around,
  eventually,
  expireWatch,
  failAfterApplying,
  follow,
  loseResponse,
  refuse,
  staySilent,
} from '../index.ts';

let servers, plane, proxy, client, path;
let namespaces = 0;

beforeAll(async () => {
  servers = await Servers.open();
  plane = await servers.controlPlane('proxied');
});
afterAll(() => servers.stop());
beforeEach(async () => {
  proxy = await servers.faultProxy(plane);
  client = new RawApi({ server: proxy.url, ca: plane.ca, token: plane.adminToken });
  await plane.createNamespace(`test-${++namespaces}`);
  path = `/api/v1/namespaces/test-${namespaces}/configmaps`;
});

const create = (api, name, data) => api.post(path, { metadata: { name }, data });
const stored = async () => (await plane.api.get(path)).items.map((item) => item.metadata.name);

async function watch() {
  const seen = { events: [], ended: false };
  await client.watch(
    path,
    ({ object }) => seen.events.push(object.metadata.name ?? object.code),
    () => (seen.ended = true),
  );
  return seen;
}

describe('requests', () => {
  it('pass through under their own credentials, and are recorded', async () => {
    await create(client, 'a', { key: 'value' });
    await client.get(path);
    expect(proxy.connections).toBe(1);
    const stranger = new RawApi({ server: proxy.url, ca: plane.ca, token: 'wrong' });
    await expect(stranger.get(path)).rejects.toMatchObject({ status: 401 });

    expect(proxy.requests.map(({ status }) => status)).toEqual([201, 200, 401]);
    expect(proxy.writes).toMatchObject([
      { verb: 'create', resource: 'configmaps', name: 'a', body: { data: { key: 'value' } } },
    ]);
  });

  it('are refused only as often as asked, and only when they match', async () => {
    const rule = proxy.inject(refuse(429, { retryAfterSeconds: 3 }), { verb: 'create' }, 2);
    await client.get(path);
    await expect(create(client, 'a')).rejects.toThrow(/429.*TooManyRequests/);
    await expect(create(client, 'b')).rejects.toMatchObject({ status: 429 });
    await create(client, 'c');
    expect([rule.hits, await stored()]).toEqual([2, ['c']]);
  });

  it.each([
    ['lose their response', loseResponse(), /socket hang up/],
    ['are answered with an error', failAfterApplying(), /answered with 500/],
  ])('are applied although they %s', async (_, fault, error) => {
    proxy.inject(fault);
    await expect(create(client, 'a')).rejects.toThrow(error);
    expect(await stored()).toEqual(['a']);
  });

  it('wait for a hook on either side of the write', async () => {
    const seen = [];
    const look = async () => seen.push(await stored());
    proxy.inject(around({ before: look, after: look }));
    await create(client, 'a');
    expect(seen).toEqual([[], ['a']]);
  });

  it('never reach the server when a hook drops them', async () => {
    proxy.inject(around({ before: () => false }));
    await expect(create(client, 'a')).rejects.toThrow('socket hang up');
    expect(await stored()).toEqual([]);
  });

  it('hang on a silent socket until a partition drops it, and work once that heals', async () => {
    const rule = proxy.inject(staySilent());
    const hanging = create(client, 'a');
    await eventually('the request has arrived', () => rule.hits === 1);
    await create(client, 'b');

    const heal = proxy.partition();
    await expect(hanging).rejects.toThrow(/hang up|ECONNRESET/);
    await expect(create(client, 'c')).rejects.toThrow(/hang up|ECONNRESET|disconnected|EPIPE/);
    heal();
    await create(client, 'd');
    expect(await stored()).toEqual(['b', 'd']);
  });
});

describe('a watch', () => {
  it('gets 410 as a status, as its first event, or later', async () => {
    proxy.inject(refuse(410));
    await expect(watch()).rejects.toMatchObject({ status: 410 });
    proxy.inject(expireWatch());
    const [atOnce, later] = [await watch(), await watch()];
    proxy.watches.expire();
    await eventually('both have ended', () => atOnce.ended && later.ended);
    expect([atOnce.events, later.events]).toEqual([[410], [410]]);
  });

  it('is held back, and then gets every event in order', async () => {
    const release = proxy.watches.hold((request) => request === proxy.requests[0]);
    const [held, free] = [await watch(), await watch()];
    for (const name of ['b', 'a']) await create(plane.api, name);
    await eventually('the free watch has both', () => free.events.length === 2);
    expect(held.events).toEqual([]);

    release();
    await create(plane.api, 'c');
    await eventually('the held watch has all', () => held.events.length === 3);
    expect(held.events).toEqual(['b', 'a', 'c']);
  });

  it('lags by no less than it was told to', async () => {
    const lagging = await watch();
    proxy.watches.lag(300);
    const started = performance.now();
    await create(plane.api, 'a');
    await eventually('the event arrives', () => lagging.events.length === 1, { intervalMs: 1 });
    expect(performance.now() - started).toBeGreaterThan(290);
  });

  it('stays open and empty once silenced, until it is disconnected', async () => {
    const silenced = await watch();
    proxy.watches.silence();
    const later = await watch();
    await create(plane.api, 'a');
    await eventually('the later watch has the event', () => later.events.length === 1);
    expect(silenced).toEqual({ events: [], ended: false });
    expect(proxy.watches.open()).toHaveLength(1);

    proxy.watches.disconnect();
    await eventually('both have ended', () => silenced.ended && later.ended);
  });

  it('is resumed by `follow` with nothing lost or repeated, until its version expires', async () => {
    const { resourceVersion } = (await plane.api.get(path)).metadata;
    const [names, failures] = [[], []];
    await follow(
      client,
      { path, resourceVersion },
      ({ object }) => names.push(object.metadata.name),
      ({ message }) => failures.push(message),
    );
    await create(plane.api, 'a');
    await eventually('the first event arrives', () => names.length === 1);

    const release = proxy.watches.hold();
    await create(plane.api, 'b');
    proxy.watches.disconnect();
    release();
    await eventually('the second event arrives', () => names.length >= 2);
    proxy.watches.expire();
    await eventually('it gives up', () => failures.length > 0);
    expect([names, failures]).toEqual([['a', 'b'], [expect.stringContaining('too old')]]);
  });

  it('gets an event in two chunks that are not text on their own', async () => {
    const counter = proxy.watches.splitCharacters();
    const headers = { authorization: `Bearer ${plane.adminToken}` };
    const request = get(`${proxy.url}${path}?watch=true`, { ca: plane.ca, headers });
    const [response] = await once(request, 'response');
    const chunks = [];
    response.on('data', (chunk) => chunks.push(chunk));
    await create(plane.api, 'a', { sign: '⚓' });
    await eventually('both chunks arrive', () => chunks.length === 2);
    response.destroy();

    expect(counter.splits).toBe(1);
    expect(chunks[0].toString()).toMatch(/\uFFFD$/);
    expect(JSON.parse(Buffer.concat(chunks)).object.data.sign).toBe('⚓');
  });
});
