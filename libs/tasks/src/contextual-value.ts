import type { Awaitable, RuntimeContext } from './context.ts';
import type { StateKey, StateTag } from './state.ts';

class Deferred<T> {
  readonly #compute: (context: RuntimeContext) => Awaitable<T>;

  constructor(compute: (context: RuntimeContext) => Awaitable<T>) {
    this.#compute = compute;
  }

  resolve(context: RuntimeContext): Awaitable<T> {
    return this.#compute(context);
  }
}

export type { Deferred };

/** A parameter of a task: a constant, or something worked out each time the task runs. */
export type ContextualValue<T> = T | Deferred<T>;

export function computed<T>(compute: (context: RuntimeContext) => Awaitable<T>): Deferred<T> {
  return new Deferred(compute);
}

export function fromKey<T>(key: StateKey<T>): Deferred<T> {
  return computed(({ state }) => state.get(key));
}

export function fromTag<T>(tag: StateTag<T>): Deferred<T[]> {
  return computed(({ state }) => state.tagged(tag));
}

export async function resolveValue<T>(
  value: ContextualValue<T>,
  context: RuntimeContext,
): Promise<T> {
  return value instanceof Deferred ? value.resolve(context) : value;
}
