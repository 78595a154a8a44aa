import { type Logger, pino } from 'pino';
import type { Outcome } from './outcome.ts';
import { State } from './state.ts';

export type { Logger };

export type Awaitable<T> = T | Promise<T>;

export interface RuntimeContext {
  readonly logger: Logger;
  /** Pass it to every wait. No further step starts once it is aborted. */
  readonly signal: AbortSignal;
  readonly state: State;
  /** Told of every step that ends, for a duration metric. */
  readonly onStep?: (step: string, outcome: Outcome, seconds: number) => void;
}

const silentLogger = pino({ enabled: false }, { write: () => undefined });

/** A context that is silent, empty and never aborted, unless told otherwise. */
export function createContext(parts: Partial<RuntimeContext> = {}): RuntimeContext {
  return {
    ...parts,
    logger: parts.logger ?? silentLogger,
    signal: parts.signal ?? new AbortController().signal,
    state: parts.state ?? new State(),
  };
}
