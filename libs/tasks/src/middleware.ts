import type { Level } from 'pino';
import type { Condition } from './condition.ts';
import type { Awaitable, RuntimeContext } from './context.ts';
import { type ContextualValue, resolveValue } from './contextual-value.ts';
import { asError, continueProcessing, requeueOnErrorOrContinue } from './outcome.ts';
import type { StateKey, TagFor } from './state.ts';
import { operation, type Task } from './task.ts';

/** What one middleware hands to the next. */
export interface Handoff<T> {
  readonly value?: T;
  readonly error?: Error;
  /** Ends the chain here, and not as a failure. */
  readonly aborted?: boolean;
}

/** Runs even after an error, which it may hand on, replace or recover from. */
export type Middleware<T> = (
  previous: Handoff<T>,
  context: RuntimeContext,
) => Awaitable<Handoff<T>>;

/** A task that fails if the last middleware hands on an error, and otherwise continues. */
export function middlewareChain<T>(name: string, middlewares: readonly Middleware<T>[]): Task {
  return operation(name, async (context) => {
    let handoff: Handoff<T> = {};
    for (const middleware of middlewares) {
      context.signal.throwIfAborted();
      try {
        handoff = await middleware(handoff, context);
      } catch (error) {
        handoff = { error: asError(error) };
      }
      if (handoff.aborted) return continueProcessing();
    }
    return requeueOnErrorOrContinue(handoff.error);
  });
}

/** Aborts the chain when the condition is false. An earlier error is handed on, never hidden. */
export function guard<T>(condition: Condition): Middleware<T> {
  return async (previous, context) =>
    previous.error || (await condition(context)) ? previous : { aborted: true };
}

/** Logs the message, unless an earlier middleware failed. */
export function log<T>(message: ContextualValue<string>, level: Level = 'info'): Middleware<T> {
  return async (previous, context) => {
    if (!previous.error) context.logger[level](await resolveValue(message, context));
    return previous;
  };
}

/** Stores the value in State, if there is one. */
export function register<T>(key: StateKey<T>, tags?: readonly TagFor<T>[]): Middleware<T> {
  return (previous, { state }) => {
    if (!previous.error && 'value' in previous) state.set(key, previous.value as T, tags);
    return previous;
  };
}
