import { setTimeout as delay } from 'node:timers/promises';
import type { Subject } from '@keelson/replays';
import type { Replica } from '@keelson/testing';
import { type PerService, perService, play, withAllServices } from '../all-services.ts';
import { type Benchmark, scaled } from '../benchmark.ts';
import { atMost, type Figure, median, rounded } from '../figure.ts';
import { memoryMiB } from '../usage.ts';

const READINGS = 200;

interface Gauge {
  readonly name: string;
  /** What one of its readings is shown in. */
  readonly unit: string;
  /** How much it may grow and still count as level. Small counts move more. */
  readonly tolerance: number;
  readonly read: (replica: Replica) => number | Promise<number>;
  /** What stands for a run of readings. Default: their median. */
  readonly level?: (readings: readonly number[]) => number;
}

const gauges: readonly Gauge[] = [
  { name: 'resident memory', unit: ' MiB', tolerance: 1.1, read: ({ pid }) => memoryMiB(pid).now },
  {
    name: 'live heap',
    unit: ' MiB',
    tolerance: 1.1,
    read: async (replica) =>
      (await replica.metric('nodejs_heap_space_size_used_bytes', { space: 'old' })) / 2 ** 20,
    // The old space fills with garbage between collections, so only its low points show a leak.
    level: (readings) => Math.min(...readings),
  },
  {
    name: 'open sockets and files',
    unit: '',
    tolerance: 1.25,
    read: (replica) => replica.metric('process_open_fds'),
  },
  {
    name: 'timers',
    unit: '',
    tolerance: 1.25,
    read: (replica) => replica.metric('nodejs_active_resources', { type: 'Timeout' }),
  },
];

/** The second quarter and the last. The first is left out, as start-up and warm-up. */
export function levelsOf(readings: readonly number[], level = median): [number, number] {
  // A metric that is missing reads as zero, and would look level.
  if (!readings.some((reading) => reading > 0)) throw new Error('A gauge never read above zero');
  const quarter = (index: number): number =>
    level(readings.slice((readings.length * index) >> 2, (readings.length * (index + 1)) >> 2));
  return [quarter(1), quarter(3)];
}

export function growthOf([before, after]: readonly [number, number]): number {
  return Math.max(after, 1) / Math.max(before, 1);
}

export const churn: Benchmark = (settings) =>
  withAllServices(async (subjects) => {
    const durationMs = scaled(600_000, settings);
    const end = performance.now() + durationMs;
    const series = gauges.map((gauge) => ({ ...gauge, readings: [] as PerService[] }));

    const keepPlaying = async (subject: Subject): Promise<void> => {
      let plays = 0;
      for (; performance.now() < end; plays++) await (await play(subject))();
      settings.progress(`${subject.scenario.service} played its scenario ${plays} times`);
    };
    const keepReading = async (): Promise<void> => {
      while (performance.now() < end) {
        for (const { read, readings } of series) {
          readings.push(await perService(subjects, ({ service }) => read(service.replica)));
        }
        await delay(durationMs / READINGS);
      }
    };
    await Promise.all([keepReading(), ...subjects.map(keepPlaying)]);

    return series.map(({ name, unit, tolerance, readings, level }): Figure => {
      const levels = subjects.map(({ scenario: { service } }) => ({
        service,
        pair: levelsOf(
          readings.map((reading) => reading[service] ?? NaN),
          level,
        ),
      }));
      return {
        work: `${rounded(durationMs / 60_000)} minutes of churn; the highest of the four`,
        measure: `${name}, last quarter ÷ second`,
        target: atMost(tolerance),
        samples: [Math.max(...levels.map(({ pair }) => growthOf(pair)))],
        detail: levels
          .map(({ service, pair }) => `${service} ${pair.map(rounded).join(' → ')}${unit}`)
          .join('; '),
      };
    });
  });
