import * as fc from 'fast-check';
import { pino } from 'pino';
import { describe, expect, it } from 'vitest';
import {
  causesOf,
  continueProcessing,
  createContext,
  operation,
  pipeline,
  requeue,
  requeueAfter,
  requeueOnErrorOrContinue,
  requeueOnErrorOrStop,
  requeueWithError,
  runTask,
  stateKey,
  stopProcessing,
  workflow,
} from './index.ts';
import { mergeOutcomes } from './outcome.ts';

const boom = new Error('boom');

function steps() {
  const ran = [];
  const step = (name, outcome = continueProcessing()) =>
    operation(name, async () => {
      await Promise.resolve();
      ran.push(name);
      return outcome;
    });
  return { ran, step };
}

describe('a pipeline', () => {
  it.each([
    ['continue', continueProcessing(), { kind: 'continue' }, true],
    ['stop', stopProcessing(), { kind: 'stop' }, false],
    ['requeue', requeue(), { kind: 'requeue' }, false],
    ['requeue after a delay', requeueAfter(50), { kind: 'requeue', afterMs: 50 }, false],
    ['requeue with error', requeueWithError(boom), { kind: 'error' }, false],
    ['no error, or continue', requeueOnErrorOrContinue(undefined), { kind: 'continue' }, true],
    ['error, or continue', requeueOnErrorOrContinue(boom), { kind: 'error' }, false],
    ['no error, or stop', requeueOnErrorOrStop(undefined), { kind: 'stop' }, false],
    ['error, or stop', requeueOnErrorOrStop(boom), { kind: 'error' }, false],
  ])('follows a step that ends in %s', async (_, result, expected, goesOn) => {
    const { ran, step } = steps();
    const task = pipeline('all', [step('first', result), step('second')]);
    expect(await runTask(task, createContext())).toMatchObject(expected);
    expect(ran).toEqual(goesOn ? ['first', 'second'] : ['first']);
  });

  it('names the innermost step in an error, once', async () => {
    const failing = operation('ensureThing', () => Promise.reject(boom));
    const nested = pipeline('outer', [
      workflow('middle', { tasks: [pipeline('inner', [failing])] }),
    ]);
    const { error } = await runTask(nested, createContext());
    expect(error.message).toBe('ensureThing: boom');
    expect(causesOf(error)).toEqual([boom]);
  });

  it('names the key and the step when a value is missing', async () => {
    const reader = operation('ensureRead', ({ state }) => state.get(stateKey('gateway')));
    const { error } = await runTask(pipeline('all', [reader]), createContext());
    expect(error.message).toMatch(/^ensureRead: State has no "gateway"/);
  });

  it('starts no step once its signal has aborted', async () => {
    const { ran, step } = steps();
    const abort = new AbortController();
    const aborting = operation('abort', () => (abort.abort(boom), continueProcessing()));
    const task = pipeline('all', [aborting, step('late')]);
    const { error } = await runTask(task, createContext({ signal: abort.signal }));
    expect(error.message).toBe('late: boom');
    expect(ran).toEqual([]);
  });

  it('logs and times each step with how it ended', async () => {
    const [lines, timed] = [[], []];
    const logger = pino({ level: 'debug' }, { write: (line) => lines.push(JSON.parse(line)) });
    const onStep = (name, outcome, seconds) => timed.push([name, outcome.kind, seconds > 0]);
    const { step } = steps();
    const task = pipeline('all', [step('first'), step('second', stopProcessing())]);
    await runTask(task, createContext({ logger, onStep }));
    const expected = [
      ['first', 'continue'],
      ['second', 'stop'],
      ['all', 'stop'],
    ];
    expect(lines.map((line) => [line.step, line.outcome])).toEqual(expected);
    expect(timed).toEqual(expected.map((entry) => [...entry, true]));
  });
});

describe('a workflow', () => {
  it('runs its tasks together, between its two conditions', async () => {
    const { ran, step } = steps();
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const waiting = operation('waits', () => released.then(continueProcessing));
    const releasing = operation('releases', () => (release(), continueProcessing()));
    const tasks = [pipeline('slow', [waiting, step('slow')]), releasing];
    const task = workflow('all', { precondition: step('pre'), tasks, postcondition: step('post') });
    expect(await runTask(task, createContext())).toEqual({ kind: 'continue' });
    expect(ran).toEqual(['pre', 'slow', 'post']);
  });

  it('ends at a precondition that does not continue', async () => {
    const { ran, step } = steps();
    const precondition = step('pre', requeueAfter(5));
    const task = workflow('all', { precondition, tasks: [step('a')], postcondition: step('post') });
    expect(await runTask(task, createContext())).toEqual(requeueAfter(5));
    expect(ran).toEqual(['pre']);
  });

  it('finishes every task and the postcondition after a failure, and keeps every error', async () => {
    const { ran, step } = steps();
    const tasks = [
      step('a', requeueWithError(boom)),
      step('b'),
      step('c', requeueWithError('bang')),
    ];
    const task = workflow('all', { tasks, postcondition: step('post') });
    const { error } = await runTask(task, createContext());
    expect(error.message).toBe('a: boom; c: bang');
    expect(ran).toEqual(['a', 'b', 'c', 'post']);
  });

  it.each(['precondition', 'tasks', 'postcondition'])(
    'lets its error handler recover from an error in the %s',
    async (part) => {
      const failing = steps().step('bad', requeueWithError(boom));
      const errorHandler = (error) => requeueAfter(error.message.length);
      const parts = { tasks: [], [part]: part === 'tasks' ? [failing] : failing, errorHandler };
      const outcome = await runTask(workflow('all', parts), createContext());
      expect(outcome).toEqual(requeueAfter('bad: boom'.length));
    },
  );
});

describe('merged outcomes', () => {
  const [go, stop] = [continueProcessing(), stopProcessing()];

  it.each([
    [[], go],
    [[go, stop], stop],
    [[stop, requeueAfter(9), requeueAfter(3)], requeueAfter(3)],
    [[requeueAfter(3), requeue()], requeue()],
    [[requeue(), requeueWithError(boom), stop], requeueWithError(boom)],
  ])('of %j are %j', (outcomes, expected) => {
    expect(mergeOutcomes(outcomes)).toEqual(expected);
  });

  it('depend on neither order nor nesting', () => {
    const outcome = fc.oneof(fc.constantFrom(go, stop, requeue()), fc.nat(5).map(requeueAfter));
    const property = fc.property(fc.array(outcome), fc.array(outcome), (a, b) => {
      expect(mergeOutcomes([mergeOutcomes(b), mergeOutcomes(a)])).toEqual(
        mergeOutcomes([...a, ...b]),
      );
    });
    fc.assert(property, { seed: 1 });
  });
});
