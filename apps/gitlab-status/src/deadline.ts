import { within } from '@keelson/tasks';

export interface Deadline {
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/** Runs with a signal that also aborts when the time is up. A run that was called off has no result. */
export async function withTimeout<T>(
  { timeoutMs, signal }: Deadline,
  run: (deadline: AbortSignal) => Promise<T>,
): Promise<T> {
  const result = await within([signal, AbortSignal.timeout(timeoutMs)], run);
  signal.throwIfAborted();
  return result;
}
