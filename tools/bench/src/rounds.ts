import type { Settings } from './benchmark.ts';
import { median, rounded } from './figure.ts';
import type { Cost } from './usage.ts';

/**
 * Runs each contender once a round, each round starting with the next one, so that neither a noisy
 * minute nor a place in the order favours any of them.
 */
export async function interleave<Name extends string, T>(
  contenders: Record<Name, () => Promise<T>>,
  { repeats, progress }: Pick<Settings, 'repeats' | 'progress'>,
): Promise<Record<Name, T>[]> {
  const names = Object.keys(contenders) as Name[];
  const rounds: Record<Name, T>[] = [];
  for (let round = 0; round < repeats; round++) {
    const first = round % names.length;
    const results = {} as Record<Name, T>;
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      results[name] = await contenders[name]();
    }
    const shown = JSON.stringify(results, (_, value: unknown) =>
      typeof value === 'number' ? Number(value.toPrecision(3)) : value,
    );
    progress(`round ${round + 1} of ${repeats}: ${shown}`);
    rounds.push(results);
  }
  return rounds;
}

/** The median of one value of each round, as text. */
export function typical<T>(rounds: readonly T[], value: (round: T) => number): string {
  return rounded(median(rounds.map(value)));
}

/** Who spent the CPU, as text: with the service, and with its floor. */
export function cpuBeside(rounds: readonly Record<'subject' | 'floor', Cost>[]): string {
  const both = (part: keyof Cost): string =>
    `${typical(rounds, (r) => r.subject[part] / 1000)} s (floor ${typical(rounds, (r) => r.floor[part] / 1000)})`;
  return `CPU: servers ${both('serversMs')}, clients ${both('clientsMs')}`;
}

/** Finds how many requests at once suit a floor best. */
export async function bestConcurrency(
  floorMs: (concurrency: number) => Promise<number>,
  { progress }: Pick<Settings, 'progress'>,
): Promise<number> {
  // A cold API server would count against whichever went first.
  await floorMs(16);
  let best = { concurrency: 0, ms: Infinity };
  for (const concurrency of [4, 16, 32, 64]) {
    const ms = await floorMs(concurrency);
    progress(`the floor with ${concurrency} at once: ${rounded(ms)} ms`);
    if (ms < best.ms) best = { concurrency, ms };
  }
  return best.concurrency;
}
