/** How a task ended. A closed set, so a result and an error can never contradict each other. */
export type Outcome =
  | { readonly kind: 'continue' }
  | { readonly kind: 'stop' }
  | { readonly kind: 'requeue'; readonly afterMs?: number }
  | { readonly kind: 'error'; readonly error: Error };

/** Go on to the next step. */
export function continueProcessing(): Outcome {
  return { kind: 'continue' };
}

/** Nothing more to do until something changes. */
export function stopProcessing(): Outcome {
  return { kind: 'stop' };
}

/** End this pass and start another soon, backing off if that keeps happening. */
export function requeue(): Outcome {
  return { kind: 'requeue' };
}

/** End this pass and start another after the delay, or sooner if something changes. */
export function requeueAfter(delayMs: number): Outcome {
  // Taken as no delay, it would make the key spin.
  if (Number.isNaN(delayMs)) throw new RangeError('The delay of a requeue is not a number');
  return { kind: 'requeue', afterMs: Math.max(0, delayMs) };
}

/** End this pass as a failure. Throwing does the same. */
export function requeueWithError(error: unknown): Outcome {
  return { kind: 'error', error: asError(error) };
}

export function requeueOnErrorOrContinue(error: Error | undefined): Outcome {
  return error ? requeueWithError(error) : continueProcessing();
}

export function requeueOnErrorOrStop(error: Error | undefined): Outcome {
  return error ? requeueWithError(error) : stopProcessing();
}

/** Errors win, then the soonest requeue, then stop. No error is dropped. */
export function mergeOutcomes(outcomes: readonly Outcome[]): Outcome {
  const errors = outcomes.flatMap((outcome) => (outcome.kind === 'error' ? [outcome.error] : []));
  if (errors.length > 0) return requeueWithError(joinErrors(errors));
  const [soonest] = outcomes
    .filter((outcome) => outcome.kind === 'requeue')
    .sort((a, b) => (a.afterMs ?? -1) - (b.afterMs ?? -1));
  return soonest ?? outcomes.find(({ kind }) => kind === 'stop') ?? continueProcessing();
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

const MAX_QUOTED_ERRORS = 10;

/** One error whose message quotes the first few. A single error is returned as it is. */
export function joinErrors(errors: readonly Error[]): Error {
  if (errors.length === 1 && errors[0]) return errors[0];
  const quoted = errors.slice(0, MAX_QUOTED_ERRORS).map(({ message }) => message);
  if (errors.length > quoted.length) quoted.push(`and ${errors.length - quoted.length} more`);
  return new AggregateError(errors, quoted.join('; '));
}
