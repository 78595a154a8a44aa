import { scenarios, startStage, type Subject } from '@keelson/replays';
import { History } from '@keelson/testing';
import { measureIn } from './benchmark.ts';
import { rounded } from './figure.ts';

/** One value for each service, by name. */
export type PerService = Record<string, number>;

/** Runs all four services as their charts install them, with leader election and NATS. */
export async function withAllServices<T>(
  measure: (subjects: readonly Subject[]) => Promise<T>,
): Promise<T> {
  const { sandbox, subjects } = await startStage(scenarios, () => ({}));
  return measureIn(sandbox, () => measure(subjects));
}

/** Plays a service's scenario once, and returns what undoes it. */
export async function play(subject: Subject): Promise<() => Promise<void>> {
  const history = new History();
  const script = await subject.prepare(history, {});
  history.stop();
  await script.play();
  return async () => script.cleanUp?.();
}

export async function perService(
  subjects: readonly Subject[],
  value: (subject: Subject) => number | Promise<number>,
): Promise<PerService> {
  const values: PerService = {};
  for (const subject of subjects) values[subject.scenario.service] = await value(subject);
  return values;
}

export const highest = (values: PerService): number => Math.max(...Object.values(values));

export const listed = (values: PerService): string =>
  Object.entries(values)
    .map(([service, value]) => `${service} ${rounded(value)}`)
    .join('; ');
