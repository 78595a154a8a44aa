import type { Condition } from './condition.ts';
import type { Awaitable, RuntimeContext } from './context.ts';
import { asError, continueProcessing, type Outcome, requeueWithError } from './outcome.ts';

/** A named step. Start one with `runTask`, which logs it, times it and catches what it throws. */
export interface Task {
  readonly name: string;
  readonly run: (context: RuntimeContext) => Awaitable<Outcome>;
}

/** What every kind of task takes. */
export interface TaskOptions {
  /** When false, this task alone is skipped, and the pass goes on. */
  readonly guard?: Condition;
  /** Decides the outcome when the task or its guard fails, so it can recover. */
  readonly errorHandler?: (error: Error, context: RuntimeContext) => Awaitable<Outcome>;
}

/** An error, and the innermost step that it came from. */
export class StepError extends Error {
  readonly step: string;
  override readonly cause: Error;

  constructor(step: string, cause: Error) {
    super(`${step}: ${cause.message}`);
    this.name = 'StepError';
    this.step = step;
    this.cause = cause;
  }
}

/** The errors that steps really raised, without the wrappers that name and join them. */
export function causesOf(error: Error): Error[] {
  if (error instanceof StepError) return causesOf(error.cause);
  if (error instanceof AggregateError) return error.errors.map(asError).flatMap(causesOf);
  return [error];
}

/** An idempotent step, named for the state that it ensures. */
export function operation(name: string, run: Task['run'], options: TaskOptions = {}): Task {
  const { guard, errorHandler } = options;
  const guarded: Task['run'] = guard
    ? async (context) => ((await guard(context)) ? run(context) : continueProcessing())
    : run;
  if (!errorHandler) return { name, run: guarded };
  return {
    name,
    async run(context) {
      const outcome = await attempt(guarded, context);
      return outcome.kind === 'error' ? errorHandler(outcome.error, context) : outcome;
    },
  };
}

/** Never rejects: a failure comes back as an outcome whose error names the step. */
export async function runTask(task: Task, context: RuntimeContext): Promise<Outcome> {
  const startedMs = performance.now();
  let outcome = await attempt((same) => task.run(same), context);
  if (outcome.kind === 'error' && !namesItsStep(outcome.error)) {
    outcome = requeueWithError(new StepError(task.name, outcome.error));
  }
  const durationMs = performance.now() - startedMs;
  context.logger.debug({ step: task.name, outcome: outcome.kind, durationMs }, 'Step ended');
  context.onStep?.(task.name, outcome, durationMs / 1000);
  return outcome;
}

async function attempt(run: Task['run'], context: RuntimeContext): Promise<Outcome> {
  try {
    context.signal.throwIfAborted();
    return checked(await run(context));
  } catch (error) {
    return requeueWithError(error);
  }
}

/** For steps that the compiler has not seen. */
function checked(outcome: Outcome | undefined): Outcome {
  if (outcome?.kind) return outcome;
  throw new TypeError('It returned no outcome: end it with one, such as continueProcessing()');
}

function namesItsStep(error: unknown): boolean {
  if (error instanceof AggregateError) {
    return error.errors.length > 0 && error.errors.every(namesItsStep);
  }
  return error instanceof StepError;
}
