import { pino } from 'pino';
import { describe, expect, it } from 'vitest';
import {
  act,
  action,
  all,
  any,
  computed,
  createContext,
  fromKey,
  fromTag,
  guard,
  middlewareChain,
  not,
  operation,
  pipeline,
  register,
  resolveValue,
  runTask,
  State,
  stateKey,
  stateTag,
  stopProcessing,
  workflow,
} from './index.ts';

const [first, second, numbers] = [stateKey('first'), stateKey('second'), stateTag('numbers')];
const always = () => true;
const never = not(always);
const fail = () => Promise.reject(new Error('boom'));

describe('state', () => {
  it('recalls by key and by tag, and forgets the tags of a replaced value', () => {
    const state = new State();
    state.set(first, 1, [numbers]);
    state.set(second, 2, [stateTag('other'), numbers]);
    expect([state.get(second), state.tagged(numbers)]).toEqual([2, [1, 2]]);
    state.set(first, undefined);
    expect([state.get(first), state.tagged(numbers)]).toEqual([undefined, [2]]);
  });

  it('keeps keys of the same name apart', () => {
    const state = new State();
    state.set(first, 1);
    expect(state.find(stateKey('first'))).toBeUndefined();
  });
});

it.each([
  ['a constant', 7, 7],
  ['a constant function', fail, fail],
  ['a key', fromKey(first), 1],
  ['what follows from a key', fromKey(first, async (n) => n + 2), 3],
  ['a tag', fromTag(numbers), [1]],
  ['a computation', computed(async ({ state }) => state.get(first) + 1), 2],
])('a contextual value may be %s', async (_, value, expected) => {
  const context = createContext();
  context.state.set(first, 1, [numbers]);
  expect(await resolveValue(value, context)).toEqual(expected);
});

it.each([
  ['all of none', all(), true],
  ['any of none', any(), false],
  ['all that hold', all(always, always), true],
  ['all, up to the first false one', all(always, never, fail), false],
  ['any, up to the first true one', any(never, always, fail), true],
  ['any that fail', any(never, never), false],
])('a condition of %s', async (_, condition, expected) => {
  expect(await condition(createContext())).toBe(expected);
});

describe('an action', () => {
  it('guards, logs, acts and registers, in that order', async () => {
    const order = [];
    const logger = pino({}, { write: (line) => order.push(JSON.parse(line)) });
    const context = createContext({ logger });
    const task = action('count', ({ state }) => order.push(['act', state.find(first)]), {
      register: { key: first, tags: [numbers] },
      log: { message: 'Counting', level: 'warn' },
      guard: () => order.push('guard') > 0,
    });
    await runTask(task, context);
    expect(order).toMatchObject(['guard', { level: 40, msg: 'Counting' }, ['act', undefined]]);
    expect(context.state.tagged(numbers)).toEqual([3]);
  });

  it('is skipped alone by a false guard', async () => {
    const context = createContext();
    const skipped = action('skipped', fail, { guard: never, register: { key: first } });
    const next = action('next', () => 2, { register: { key: second } });
    expect(await runTask(pipeline('all', [skipped, next]), context)).toEqual({ kind: 'continue' });
    expect([context.state.find(first), context.state.find(second)]).toEqual([undefined, 2]);
  });

  it('fails, without acting, when its guard throws', async () => {
    const context = createContext();
    const task = action('guarded', () => 1, { guard: fail, register: { key: first } });
    expect((await runTask(task, context)).error.message).toBe('guarded: boom');
    expect(context.state.find(first)).toBeUndefined();
  });
});

it('actions that run together gather their values under a tag, with no key each', async () => {
  const context = createContext();
  context.state.set(first, 1);
  const tasks = [10, 20].map((step) =>
    action(
      'add',
      fromKey(first, (n) => n + step),
      { register: { tags: [numbers] } },
    ),
  );
  const postcondition = action('gather', fromTag(numbers), { register: { key: second } });
  await runTask(workflow('both', { tasks, postcondition }), context);
  expect(context.state.get(second)).toEqual([11, 21]);
});

describe.each([
  ['an operation', 'boom', (options) => operation('a', fail, options)],
  ['an action', 'boom', (options) => action('a', fail, options)],
  ['a pipeline', 'b: boom', (options) => pipeline('a', [operation('b', fail)], options)],
  ['a workflow', 'b: boom', (more) => workflow('a', { tasks: [operation('b', fail)], ...more })],
])('%s', (_, message, failing) => {
  it.each([
    [1, 'continue'],
    [2, 'error'],
  ])('with a guard that reads %i from the state ends in "%s"', async (value, kind) => {
    const context = createContext();
    context.state.set(first, value);
    const task = failing({ guard: fromKey(first, (n) => n > 1) });
    expect((await runTask(task, context)).kind).toBe(kind);
  });

  it('lets its error handler choose the outcome', async () => {
    const seen = [];
    const errorHandler = (error) => (seen.push(error.message), stopProcessing());
    expect(await runTask(failing({ errorHandler }), createContext())).toEqual({ kind: 'stop' });
    expect(seen).toEqual([message]);
  });
});

describe('a middleware chain', () => {
  it('lets a middleware recover from an earlier error', async () => {
    const context = createContext();
    const recover = ({ error }) => ({ value: error.message });
    const chain = middlewareChain('chain', [act(fail), recover, register(first)]);
    expect(await runTask(chain, context)).toEqual({ kind: 'continue' });
    expect(context.state.get(first)).toBe('boom');
  });

  it('does not let a false guard hide an earlier error', async () => {
    const chain = middlewareChain('chain', [act(fail), guard(never)]);
    expect((await runTask(chain, createContext())).error.message).toBe('chain: boom');
  });
});
