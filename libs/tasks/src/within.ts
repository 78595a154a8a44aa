import { setMaxListeners } from 'node:events';

/**
 * Runs with a signal that aborts when any parent does, and when the run ends. `AbortSignal.any`
 * would leave a reference on a long-lived parent each time.
 */
export async function within<T>(
  parents: readonly (AbortSignal | undefined)[],
  run: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const scope = new AbortController();
  setMaxListeners(0, scope.signal);
  const abort = (): void => scope.abort(parents.find((parent) => parent?.aborted)?.reason);
  for (const parent of parents) {
    if (parent?.aborted) abort();
    parent?.addEventListener('abort', abort);
  }
  try {
    return await run(scope.signal);
  } finally {
    for (const parent of parents) parent?.removeEventListener('abort', abort);
    scope.abort();
  }
}
