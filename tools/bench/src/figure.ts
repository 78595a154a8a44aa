export interface Target {
  readonly bound: 'at least' | 'at most' | 'under';
  readonly value: number;
}

/** One row of the results. */
export interface Figure {
  readonly work: string;
  /** What a sample is, such as "throughput ÷ the floor's". */
  readonly measure: string;
  readonly target: Target;
  /** One for each repeat. */
  readonly samples: readonly number[];
  /** The absolute values behind the samples. */
  readonly detail: string;
}

export const atLeast = (value: number): Target => ({ bound: 'at least', value });
export const atMost = (value: number): Target => ({ bound: 'at most', value });
export const under = (value: number): Target => ({ bound: 'under', value });

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  if (low === undefined || high === undefined) throw new Error('Nothing was measured.');
  return (low + high) / 2;
}

export function isMet({ samples, target: { bound, value } }: Figure): boolean {
  const result = median(samples);
  if (bound === 'at least') return result >= value;
  return bound === 'at most' ? result <= value : result < value;
}

/** Three significant digits, and never an exponent. */
export function rounded(value: number): string {
  return value.toLocaleString('en', { maximumSignificantDigits: 3 });
}
