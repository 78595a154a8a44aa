import type { Awaitable, RuntimeContext } from './context.ts';
import type { StateKey, StateTag } from './state.ts';

/** Worked out each time its task runs. Being a function, it also serves as an action or a guard. */
export interface Deferred<T> {
  (context: RuntimeContext): Awaitable<T>;
  /** Tells it from a constant that is a function. */
  readonly deferred: true;
}

/** A parameter of a task: a constant, or something worked out each time the task runs. */
export type ContextualValue<T> = T | Deferred<T>;

export function computed<T>(compute: (context: RuntimeContext) => Awaitable<T>): Deferred<T> {
  return Object.assign((context: RuntimeContext) => compute(context), { deferred: true as const });
}

/** What an earlier step stored, or what `derive` makes of it. */
export function fromKey<T>(key: StateKey<T>): Deferred<T>;
export function fromKey<T, R>(
  key: StateKey<T>,
  derive: (value: T, context: RuntimeContext) => Awaitable<R>,
): Deferred<R>;
export function fromKey<T>(
  key: StateKey<T>,
  derive: (value: T, context: RuntimeContext) => unknown = (value) => value,
): Deferred<unknown> {
  return computed((context) => derive(context.state.get(key), context));
}

export function fromTag<T>(tag: StateTag<T>): Deferred<T[]> {
  return computed(({ state }) => state.tagged(tag));
}

export async function resolveValue<T>(
  value: ContextualValue<T>,
  context: RuntimeContext,
): Promise<T> {
  return isDeferred(value) ? value(context) : value;
}

function isDeferred<T>(value: ContextualValue<T>): value is Deferred<T> {
  return typeof value === 'function' && 'deferred' in value;
}
