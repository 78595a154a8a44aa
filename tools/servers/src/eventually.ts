import { setTimeout as delay } from 'node:timers/promises';

export interface WaitOptions {
  /** Only ends a hang, so it is generous. Default 60 s. */
  readonly timeoutMs?: number | undefined;
  /** Default: 10 ms at first, growing to 250 ms. */
  readonly intervalMs?: number | undefined;
  /** Ends the wait at once, with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

type NotYet = false | null | undefined;

export type Check<T> = () => T | Promise<T>;

/** What a check gave once it passed. */
export type Passed<T> = Exclude<T, NotYet>;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Repeats `check` until it gives a value, and returns that value. Throwing, or giving false, null
 * or undefined, means "not yet": a check made only of assertions must end in `return true`.
 * Fails with the last cause, even when the check itself hangs.
 */
export async function eventually<T>(
  description: string,
  check: Check<T>,
  { timeoutMs = 60_000, intervalMs, signal }: WaitOptions = {},
): Promise<Passed<T>> {
  const over = new AbortController();
  const end = (): void => over.abort();
  const ended = new Promise<undefined>((resolve) => {
    over.signal.addEventListener('abort', () => resolve(undefined));
  });
  const deadline = setTimeout(end, timeoutMs);
  signal?.addEventListener('abort', end);
  if (signal?.aborted) end();

  let cause: unknown = 'the check never finished';
  try {
    for (let pauseMs = 10; !over.signal.aborted; pauseMs = Math.min(pauseMs * 1.5, 250)) {
      try {
        const outcome = await Promise.race([(async () => ({ value: await check() }))(), ended]);
        if (!outcome) break;
        const value: unknown = outcome.value;
        if (value !== false && value !== null && value !== undefined) return value as Passed<T>;
        cause = `the check gave ${String(value)}`;
      } catch (error) {
        cause = error;
      }
      await Promise.race([delay(intervalMs ?? pauseMs), ended]);
    }
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', end);
  }

  if (signal?.aborted) {
    throw new Error(`Stopped waiting until ${description}: ${messageOf(signal.reason)}`, { cause });
  }
  throw new Error(
    `Waited ${timeoutMs / 1000} s until ${description}, in vain: ${messageOf(cause)}`,
    { cause },
  );
}
