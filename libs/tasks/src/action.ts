import type { Level } from 'pino';
import type { Awaitable, RuntimeContext } from './context.ts';
import type { ContextualValue } from './contextual-value.ts';
import { guard, log, type Middleware, middlewareChain, register } from './middleware.ts';
import { type StateKey, stateKey, type StateTag, type TagFor } from './state.ts';
import { operation, type Task, type TaskOptions } from './task.ts';

/** Produces a value. */
export type Action<T> = (context: RuntimeContext) => Awaitable<T>;

export interface ActionOptions<T> extends TaskOptions {
  readonly log?: { readonly message: ContextualValue<string>; readonly level?: Level };
  /** Stores the value under a key, in tagged groups, or both. */
  readonly register?:
    | { readonly key: StateKey<T>; readonly tags?: readonly TagFor<T>[] }
    | { readonly key?: never; readonly tags: readonly StateTag<T>[] };
}

/** Puts an action in a chain. It does not run after an error. */
export function act<T>(produce: Action<T>): Middleware<T> {
  return async (previous, context) =>
    previous.error ? previous : { value: await produce(context) };
}

/** A task that runs in the order guard, log, act, register. */
export function action<T>(
  name: string,
  produce: Action<NoInfer<T>>,
  options: ActionOptions<T> = {},
): Task {
  const middlewares = [
    options.guard && guard<T>(options.guard),
    options.log && log<T>(options.log.message, options.log.level),
    act(produce),
    options.register && register(options.register.key ?? stateKey<T>(name), options.register.tags),
  ];
  const { run } = middlewareChain(
    name,
    middlewares.filter((middleware) => middleware !== undefined),
  );
  return operation(name, run, { errorHandler: options.errorHandler });
}
