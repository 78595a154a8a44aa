import { setTimeout as delay } from 'node:timers/promises';
import type { Subject } from '@keelson/replays';
import { isWrite } from '@keelson/servers';
import {
  type PerService,
  highest,
  listed,
  perService,
  play,
  withAllServices,
} from '../all-services.ts';
import { type Benchmark, scaled } from '../benchmark.ts';
import { type Figure, type Target, atMost, median, under } from '../figure.ts';
import { interleave } from '../rounds.ts';
import { cpuMs, memoryMiB } from '../usage.ts';

type Rest = Record<'memory' | 'cpu' | 'writes', PerService>;

async function writesOf({ service, remoteIdentity }: Subject): Promise<number> {
  const requests = [...(await service.requests()), ...((await remoteIdentity?.requests()) ?? [])];
  return requests.filter((request) => isWrite(request) && request.resource !== 'leases').length;
}

async function rest(subjects: readonly Subject[], ms: number): Promise<Rest> {
  const cpuOf = ({ service }: Subject): number => cpuMs(service.replica.pid);
  const since = (before: PerService, { scenario }: Subject): number =>
    before[scenario.service] ?? NaN;
  const writesBefore = await perService(subjects, writesOf);
  const cpuBefore = await perService(subjects, cpuOf);
  await delay(ms);
  return {
    cpu: await perService(subjects, (each) => ((cpuOf(each) - since(cpuBefore, each)) / ms) * 100),
    memory: await perService(subjects, ({ service }) => memoryMiB(service.replica.pid).now),
    writes: await perService(
      subjects,
      async (each) => (await writesOf(each)) - since(writesBefore, each),
    ),
  };
}

export const atRest: Benchmark = (settings) =>
  withAllServices(async (subjects) => {
    const windowMs = scaled(30_000, settings);
    await Promise.all(subjects.map(play));
    await delay(windowMs);
    const rounds = await interleave({ all: () => rest(subjects, windowMs) }, settings);

    const figure = async (
      quantity: keyof Rest,
      measure: string,
      target: Target,
    ): Promise<Figure> => {
      const values = rounds.map(({ all }) => all[quantity]);
      const medians = await perService(subjects, ({ scenario }) =>
        median(values.map((value) => value[scenario.service] ?? NaN)),
      );
      const work = 'Each service at rest; the highest of the four';
      // A single stray write counts, so no median may hide it.
      const samples =
        quantity === 'writes'
          ? [values.reduce((sum, each) => sum + highest(each), 0)]
          : values.map(highest);
      return { work, measure, target, samples, detail: listed(medians) };
    };
    return [
      await figure('memory', 'resident memory in MiB', under(90)),
      await figure('cpu', '% of a core', under(1)),
      await figure('writes', 'writes other than the Lease', atMost(0)),
    ];
  });
