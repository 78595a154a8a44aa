import { expect, it } from 'vitest';
import { ConfigMap } from '../cluster.fixture.ts';
import { at, cacheOf, ref, waitFor } from './scripted-cache.fixture.ts';

const patchUnder = (resourceVersion) => (client) =>
  client.patch(ConfigMap, ref, { metadata: { resourceVersion } });
const create = (client) => client.create(ConfigMap, { metadata: ref });

it.each([
  ['a patch of the cached version', [at(1)], patchUnder('1'), at(2), [true]],
  ['a new object', [], create, at(2), [true]],
  ["a patch of a stranger's newer version", [at(1)], patchUnder('2'), at(3), [false]],
  ['a patch of whatever is there', [at(1)], patchUnder(undefined), at(3), [false]],
  ['a patch of an object not yet seen', [], patchUnder(undefined), at(3), [false]],
  ['a new object where a stranger deleted one', [at(1)], create, at(3, 'second'), [false, false]],
])(
  "calls a change ours only if it hides nobody else's: %s",
  async (_, items, write, result, own) => {
    const { client, answer, changes } = await cacheOf(...items);
    await Promise.all([write(client), answer('write', result)]);
    expect(changes.map((change) => change.own)).toEqual(own);
  },
);

it('leaves the answer to a write for its caller to edit', async () => {
  const { client, cache, answer } = await cacheOf();
  const [created] = await Promise.all([create(client), answer('write', at(2))]);
  created.data.version = 'edited';
  expect(cache.get(ref).data).toEqual({ version: '2' });
});

it.each([
  ['MODIFIED', at(3)],
  ['DELETED', undefined],
])('is not set back by a late answer while it lists again, after %s', async (type, expected) => {
  const { client, cache, next, answer, send } = await cacheOf(at(1));
  const written = patchUnder('1')(client);
  send('MODIFIED', at(2));
  send(type, at(3));
  send('ERROR', { code: 410 });
  await next('list');
  await Promise.all([written, answer('write', at(2))]);
  expect(cache.get(ref)).toEqual(expected);
});

it('does not bring back what we made and deleted while a list was on its way', async () => {
  const { client, cache, changes, next, answer, send } = await cacheOf();
  send('ERROR', { code: 410 });
  const list = await next('list');
  await Promise.all([create(client), answer('write', at(6))]);
  await Promise.all([client.delete(ConfigMap, at(6).metadata), answer('write', {})]);
  list.end(JSON.stringify({ metadata: { resourceVersion: '5' }, items: [] }));
  const events = [
    { type: 'ADDED', object: at(6) },
    { type: 'DELETED', object: at(7) },
    { type: 'ADDED', object: at(8, 'second') },
  ];
  (await next('watch')).write(events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  await waitFor(() => expect(cache.get(ref)).toEqual(at(8, 'second')));
  expect(changes.map(({ current }) => current?.data.version)).toEqual(['6', undefined, '8']);
});
