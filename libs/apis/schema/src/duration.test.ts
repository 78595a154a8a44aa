import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { canonicalDuration, durationMs } from './duration.ts';

it.each([
  ['0', 0, '0s'],
  ['-0', 0, '0s'],
  ['1h', 3_600_000, '1h0m0s'],
  ['00h11m00s', 660_000, '11m0s'],
  ['0h55m0s', 3_300_000, '55m0s'],
  ['90m', 5_400_000, '1h30m0s'],
  ['1.5h', 5_400_000, '1h30m0s'],
  ['.5s', 500, '500ms'],
  ['5.s', 5000, '5s'],
  ['1m0.25s', 60_250, '1m0.25s'],
  ['+1500us', 1.5, '1.5ms'],
  ['2μs', 0.002, '2µs'],
  ['7ns', 0.000007, '7ns'],
  ['-5m', -300_000, '-5m0s'],
])('%s is %d ms, and prints as %s', (text, milliseconds, canonical) => {
  expect(durationMs(text)).toBe(milliseconds);
  expect(canonicalDuration(text)).toBe(canonical);
});

it.each(['', '1d', '60', 'h', '.s', '1h ', ' 1h', '1H', '1h-5m', '-', '1e3s', '2562048h'])(
  '%j is no duration',
  (text) => {
    expect(durationMs(text)).toBeUndefined();
    expect(canonicalDuration(text)).toBeUndefined();
  },
);

it('printing keeps the value', () => {
  const term = fc.tuple(fc.nat(99_999), fc.constantFrom('ns', 'us', 'ms', 's', 'm', 'h'));
  fc.assert(
    fc.property(fc.array(term, { minLength: 1, maxLength: 4 }), (terms) => {
      const text = terms.flat().join('');
      expect(durationMs(canonicalDuration(text))).toBe(durationMs(text));
      expect(durationMs(text)).toBeGreaterThanOrEqual(0);
    }),
    { seed: 1 },
  );
});
