/** A wait that doubles with each failure in a row. */
export interface Backoff {
  readonly firstMs: number;
  readonly maxMs: number;
  /** The most of a wait that may be cut off at random, from 0 to 1, so that clients spread out. */
  readonly jitter?: number;
}

/** How long to wait after this many failures in a row, counting from 1. */
export function backoffMs({ firstMs, maxMs, jitter = 0 }: Backoff, failures: number): number {
  // Zero times the infinity that a long run of failures reaches is not a number.
  const doubled = firstMs && firstMs * 2 ** Math.max(0, failures - 1);
  return Math.min(doubled, maxMs) * (1 - jitter * Math.random());
}
