const NANOSECONDS: Record<string, bigint> = {
  ns: 1n,
  us: 1_000n,
  µs: 1_000n, // The micro sign.
  μs: 1_000n, // The Greek letter, which Go also takes.
  ms: 1_000_000n,
  s: 1_000_000_000n,
  m: 60_000_000_000n,
  h: 3_600_000_000_000n,
};
const SECOND = 1_000_000_000n;
const MAX_NANOSECONDS = 2n ** 63n - 1n;
const MAX_LENGTH = 100;

/** Reads a Go duration such as `1h30m`, as `metav1.Duration` does. Undefined if it is none. */
export function durationMs(text: string): number | undefined {
  const nanoseconds = parse(text);
  return nanoseconds === undefined ? undefined : Number(nanoseconds) / 1e6;
}

/** The same duration as Go prints it: `00h11m00s` is `11m0s`. Undefined if it is none. */
export function canonicalDuration(text: string): string | undefined {
  const nanoseconds = parse(text);
  if (nanoseconds === undefined) return undefined;
  return nanoseconds < 0n ? `-${format(-nanoseconds)}` : format(nanoseconds);
}

function parse(text: string): bigint | undefined {
  const unsigned = text.replace(/^[-+]/, '');
  if (unsigned === '0') return 0n;
  if (unsigned === '' || unsigned.length > MAX_LENGTH) return undefined;

  let total = 0n;
  let read = 0;
  for (const match of unsigned.matchAll(/(\d*)(?:\.(\d*))?(ns|[u\u00b5\u03bcm]s|s|m|h)/gy)) {
    const [term, whole = '', fraction = '', unit = ''] = match;
    if (whole + fraction === '') return undefined;
    total +=
      (BigInt(whole + fraction) * (NANOSECONDS[unit] ?? 0n)) / 10n ** BigInt(fraction.length);
    read += term.length;
  }
  if (read < unsigned.length || total > MAX_NANOSECONDS) return undefined;
  return text.startsWith('-') ? -total : total;
}

function format(nanoseconds: bigint): string {
  if (nanoseconds === 0n) return '0s';
  if (nanoseconds < 1_000n) return `${String(nanoseconds)}ns`;
  if (nanoseconds < 1_000_000n) return `${decimal(nanoseconds, 3)}µs`;
  if (nanoseconds < SECOND) return `${decimal(nanoseconds, 6)}ms`;

  const minutes = Number(nanoseconds / (60n * SECOND));
  const seconds = `${decimal(nanoseconds % (60n * SECOND), 9)}s`;
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h${minutes % 60}m${seconds}`;
  return minutes > 0 ? `${minutes}m${seconds}` : seconds;
}

function decimal(value: bigint, places: number): string {
  const digits = String(value).padStart(places + 1, '0');
  const fraction = digits.slice(-places).replace(/0+$/, '');
  return digits.slice(0, -places) + (fraction && `.${fraction}`);
}
