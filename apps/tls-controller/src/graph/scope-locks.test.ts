import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Model } from '../model.fixture.ts';
import { gateway, https } from '../objects.fixture.ts';
import { idOf } from './nodes.ts';
import { ScopeLocks } from './scope-locks.ts';

function setUp(...objects) {
  const model = new Model(...objects);
  const locks = new ScopeLocks(model.facts.graph);
  const started = [];
  const ends = {};
  const start = (object) =>
    locks.withScope(idOf(object, object.metadata), ({ parents }) => {
      started.push(parents.map((node) => node.object.metadata.name).join('+'));
      return new Promise((resolve, reject) => (ends[object.metadata.name] = { resolve, reject }));
    });
  return { model, start, started, ends };
}

const first = gateway('a', [https('b-c', ['one'])]);

it('runs unrelated scopes together', () => {
  const second = gateway('z', [https('web', ['two'])]);
  const { start, started } = setUp(first, second);
  start(first);
  start(second);
  expect(started).toEqual(['a', 'z']);
});

it.each([
  ['Secret', gateway('z', [https('web', ['one'])])],
  ['Certificate name', gateway('a-b', [https('c', ['two'])])],
])(
  'holds back a newcomer that wants the same %s, even once the first is gone',
  async (_, rival) => {
    const { model, start, started, ends } = setUp(first);
    start(first);
    model.remove(first).put(rival);
    start(rival);
    await nextTurn();
    expect(started).toEqual(['a']);

    ends.a.resolve();
    await nextTurn();
    expect(started).toEqual(['a', rival.metadata.name]);
  },
);

it('is released by a failure, and gives the waiter the scope as it is by then', async () => {
  const rival = gateway('z', [https('web', ['one'])]);
  const { model, start, started, ends } = setUp(first, rival);
  const failing = start(first);
  start(rival);
  model.remove(first);
  ends.a.reject(new Error('refused'));
  await expect(failing).rejects.toThrow('refused');
  await nextTurn();
  expect(started).toEqual(['a+z', 'z']);
});
