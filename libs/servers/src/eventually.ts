import pRetry from 'p-retry';
import pTimeout from 'p-timeout';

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
  let cause: unknown = 'the check never finished';
  const attempt = async (): Promise<Passed<T>> => {
    try {
      const value: unknown = await check();
      if (value !== false && value !== null && value !== undefined) return value as Passed<T>;
      cause = `the check gave ${String(value)}`;
    } catch (error) {
      cause = error;
    }
    // Not the cause itself: p-retry gives up on a TypeError, which a missing status often is.
    throw new Error('Not yet');
  };

  const over = new AbortController();
  const pace = { minTimeout: intervalMs ?? 10, maxTimeout: intervalMs ?? 250, factor: 1.5 };
  const attempts = pRetry(attempt, { ...pace, retries: Infinity, signal: over.signal });
  const passed = pTimeout(attempts, { milliseconds: timeoutMs, signal });
  // It rejects when it is ended below, after the wait has its outcome.
  attempts.catch(() => undefined);
  return passed
    .catch(() => {
      const message = signal?.aborted
        ? `Stopped waiting until ${description}: ${messageOf(signal.reason)}`
        : `Waited ${timeoutMs / 1000} s until ${description}, in vain: ${messageOf(cause)}`;
      throw new Error(message, { cause });
    })
    .finally(() => over.abort());
}
