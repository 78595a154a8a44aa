import type { Awaitable, RuntimeContext } from './context.ts';

export type Condition = (context: RuntimeContext) => Awaitable<boolean>;

export function not(condition: Condition): Condition {
  return async (context) => !(await condition(context));
}

/** Asks in order, and stops at the first that is false. */
export function all(...conditions: Condition[]): Condition {
  return async (context) => {
    for (const condition of conditions) {
      if (!(await condition(context))) return false;
    }
    return true;
  };
}

/** Asks in order, and stops at the first that is true. */
export function any(...conditions: Condition[]): Condition {
  return not(all(...conditions.map(not)));
}
