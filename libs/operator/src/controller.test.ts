import { ApiError } from '@keelson/kube';
import { continueProcessing, operation, requeue, requeueAfter } from '@keelson/tasks';
import { pino } from 'pino';
import { Registry } from 'prom-client';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { controllerMetrics } from './controller-metrics.ts';
import { Controller, reconciledKey } from './controller.ts';
import { changesTo, setReadiness, specChanged, TerminalError } from './index.ts';

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

function start(run, definition = {}) {
  const [registry, logs, passes] = [new Registry(), [], []];
  const task = operation('step', (context) => {
    passes.push({ key: context.state.get(reconciledKey), atMs: Date.now() });
    return run(context, passes.length);
  });
  const logger = pino({}, { write: (line) => logs.push(JSON.parse(line)) });
  const controller = new Controller(
    { name: 'test', triggers: [], task, backoff: { firstMs: 1000, maxMs: 4000 }, ...definition },
    { logger, maxWorkers: 2, metrics: controllerMetrics(registry) },
  );
  controller.start();
  const metric = async (prefix) => {
    const lines = (await registry.metrics()).split('\n');
    return Number(
      lines
        .find((line) => line.startsWith(prefix))
        ?.split(' ')
        .at(-1),
    );
  };
  const seconds = () => passes.map(({ atMs }) => Math.round(atMs / 1000));
  return { controller, logs, passes, metric, seconds };
}

async function passesOf(run, forMs = 60_000) {
  const started = start(run);
  started.controller.enqueue('a');
  await vi.advanceTimersByTimeAsync(forMs);
  return started;
}

const failing = (error) => () => Promise.reject(error);

it('retries failed keys at once when told to, starts their backoff over, and wakes no other', async () => {
  const { controller, passes } = start(({ state }) =>
    state.get(reconciledKey) === 'well' ? requeueAfter(600_000) : requeue(),
  );
  for (const key of ['well', 'failing']) controller.enqueue(key);
  await vi.advanceTimersByTimeAsync(8000);
  passes.length = 0;
  controller.retryFailed();
  await vi.advanceTimersByTimeAsync(1500);
  expect(passes.map(({ key, atMs }) => [key, Math.round(atMs / 1000)])).toEqual([
    ['failing', 8],
    ['failing', 9],
  ]);
});

it('backs off by doubling up to the limit, and starts over after a delayed requeue', async () => {
  const fail = failing(new Error('boom'));
  const script = [fail, fail, requeue, fail, () => requeueAfter(10_000), fail, continueProcessing];
  const { seconds, logs, metric } = await passesOf((_, count) => script[count - 1]());
  expect(seconds()).toEqual([0, 1, 3, 7, 11, 21, 22]);
  expect(logs[0]).toMatchObject({ key: 'a', error: 'step: boom', reconcileID: expect.any(String) });
  const total = (result) =>
    metric(`controller_runtime_reconcile_total{controller="test",result="${result}"}`);
  expect(await Promise.all(['error', 'requeue', 'requeue_after', 'success'].map(total))).toEqual([
    4, 1, 1, 1,
  ]);
  expect(
    await metric(
      'keelson_step_duration_seconds_count{controller="test",step="step",outcome="error"}',
    ),
  ).toBe(4);
});

it('counts a terminal error and does not retry it', async () => {
  const { passes, metric } = await passesOf(failing(new TerminalError('no')));
  expect(passes).toHaveLength(1);
  expect(await metric('controller_runtime_terminal_reconcile_errors_total')).toBe(1);
});

it('runs again after a conflict without calling it an error', async () => {
  const conflict = new ApiError({ method: 'PATCH', subject: 'pods' }, 409, { reason: 'Conflict' });
  const { passes, logs, metric } = await passesOf(failing(conflict), 1500);
  expect([passes.length, logs, await metric('controller_runtime_reconcile_errors_total')]).toEqual([
    2,
    [],
    0,
  ]);
});

it('reports a write that stays outdated, such as one to a missing namespace', async () => {
  const status = { message: 'namespaces "gone" not found', details: { name: 'gone' } };
  const missing = new ApiError({ method: 'PATCH', subject: 'pods' }, 404, status);
  const { logs } = await passesOf(failing(missing), 29_000);
  expect(logs).toEqual([]);
  await vi.advanceTimersByTimeAsync(5000);
  expect(logs).toMatchObject([{ error: 'step: namespaces "gone" not found' }]);
});

it.each([
  ['returns nothing', () => undefined, 'step: It returned no outcome'],
  ['asks for a delay that is no number', () => requeueAfter(NaN), 'step: The delay'],
])('backs off from a step that %s, and names it', async (_, run, message) => {
  const bounded = (_, count) => (count < 10 ? run() : continueProcessing());
  const { seconds, logs } = await passesOf(bounded, 3500);
  expect(seconds()).toEqual([0, 1, 3]);
  expect(logs[0].error).toContain(message);
});

it('survives a bug in a step, and logs its stack', async () => {
  const { logs, metric } = await passesOf((context) => context.missing.field, 500);
  expect(logs[0].stack).toContain('controller.test.ts');
  expect(await metric('controller_runtime_reconcile_panics_total')).toBe(1);
});

it('aborts a slow pass, and keeps its key locked until it really ends', async () => {
  const held = [];
  const hold = ({ signal }) => new Promise((resolve) => held.push({ signal, resolve }));
  const { controller, metric } = start(hold, { timeoutMs: 1000 });
  controller.enqueue('a');
  await vi.advanceTimersByTimeAsync(10);
  controller.enqueue('a');
  await vi.advanceTimersByTimeAsync(5000);
  expect(held.map(({ signal }) => signal.aborted)).toEqual([true]);
  expect(await metric('controller_runtime_reconcile_timeouts_total')).toBe(1);
  expect(await metric('workqueue_longest_running_processor_seconds')).toBeCloseTo(5, 1);
  held[0].resolve(continueProcessing());
  await vi.advanceTimersByTimeAsync(10);
  expect(held).toHaveLength(2);
});

it('runs no more passes than it has workers, and drains only those', async () => {
  const slow = () => new Promise((resolve) => setTimeout(resolve, 1000, continueProcessing()));
  const { controller, passes, metric } = start(slow);
  for (const key of ['a', 'b', 'c']) controller.enqueue(key);
  await vi.advanceTimersByTimeAsync(10);
  expect(await metric('workqueue_depth{name="test",controller="test",priority="0"}')).toBe(1);
  const drained = controller.drain().then(() => Date.now());
  await vi.advanceTimersByTimeAsync(5000);
  expect(passes.map(({ key }) => key)).toEqual(['a', 'b']);
  expect(await drained).toBeGreaterThanOrEqual(1000);
});

describe('a trigger', () => {
  const object = (metadata) => ({ metadata: { name: 'a', generation: 1, ...metadata } });

  it('queues the keys of both the old and the new object, and resyncs within eleven hours', () => {
    const change = { previous: object({ owner: 'old' }), current: object({ owner: 'new' }) };
    const cache = { subscribe: (follow) => (follow(change), () => {}) };
    const keys = [];
    const stop = changesTo(cache, { map: ({ metadata }) => [metadata.owner] })((key) =>
      keys.push(key),
    );
    expect(keys).toEqual(['old', 'new']);
    vi.advanceTimersByTime(11 * 3_600_000);
    expect(keys).toHaveLength(4);
    stop();
    expect(vi.getTimerCount()).toBe(0);
  });

  it.each([
    [{ resourceVersion: '2' }, false],
    [{ generation: 2 }, true],
    [{ deletionTimestamp: 'now' }, true],
    [{ annotations: { 'reconcile.keelson.dev/requestedAt': 'now' } }, true],
  ])('that filters by spec takes %j as a change: %s', (metadata, expected) => {
    expect(specChanged(object(), object(metadata))).toBe(expected);
  });
});

it('readiness shows Reconciling or Stalled only while true, and never both', () => {
  let conditions;
  const shown = ['Reconciling', 'Stalled', 'Ready'].map((state) => {
    conditions = setReadiness(conditions, {
      state,
      reason: 'Why',
      message: '',
      observedGeneration: 1,
    });
    return conditions.map(({ type, status }) => `${type}=${status}`).join();
  });
  expect(shown).toEqual(['Ready=False,Reconciling=True', 'Ready=False,Stalled=True', 'Ready=True']);
});
