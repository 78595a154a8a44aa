import { timestamp } from '@keelson/kube';
import { requestFor, requestNameOf } from '@keelson/replays';
import type { RawApi } from '@keelson/servers';
import pMap from 'p-map';
import { type Benchmark, counted, numbered, scaled, withSandbox } from '../benchmark.ts';
import { type Figure, atMost, median } from '../figure.ts';
import { timeUntil } from '../observer.ts';
import { type Contender, REQUESTS, requestClusters, setUpRig } from '../requests/rig.ts';
import { interleave, typical } from '../rounds.ts';
import { setTimeout as delay } from 'node:timers/promises';

/** Lets the last write of one request end before the next request starts. */
const PAUSE_MS = 20;

async function storeFinished(api: RawApi, name: string): Promise<void> {
  const now = timestamp();
  const succeeded = { type: 'Succeeded', status: 'True', reason: 'Succeeded', message: '' };
  const conditions = [{ ...succeeded, lastTransitionTime: now }];
  await api.post(REQUESTS, requestFor(name, {}));
  const status = {
    conditions,
    startTime: now,
    completionTime: now,
    results: { result: 'Success' },
  };
  await api.patch(`${REQUESTS}/${name}/status`, { status });
}

export const requestLatency: Benchmark = (settings) =>
  withSandbox({ clusters: requestClusters, nats: true }, async (sandbox) => {
    const { program } = settings;
    const rig = await setUpRig(sandbox);

    const latencyMs = (contender: Contender) => () =>
      rig.with(contender, async (ended) => {
        const latencies: number[] = [];
        for (const name of numbered('single', scaled(100, settings))) {
          const hasRun = rig.runs.when(
            `${name} has started`,
            (run) => requestNameOf(run) === name && !run.spec?.status,
            1,
            ended,
          );
          const done = rig.runs.when(`${name} is done`, (_, type) => type === 'DELETED', 1, ended);
          const [latency] = await Promise.all([timeUntil([hasRun], () => rig.submit(name)), done]);
          latencies.push(latency);
          await delay(PAUSE_MS);
        }
        return median(latencies);
      });

    const measure = async (work: string): Promise<Figure> => {
      const floor = latencyMs({ floorConcurrency: 4 });
      const subject = latencyMs(program ? { program } : { nats: false });
      const rounds = await interleave({ floor, subject }, settings);
      return {
        work,
        measure: "latency ÷ the floor's",
        target: atMost(1.25),
        samples: rounds.map((round) => round.subject / round.floor),
        detail: `${typical(rounds, (r) => r.subject)} ms; floor ${typical(rounds, (r) => r.floor)} ms`,
      };
    };

    const alone = await measure('One request, from creation to the start of its run');
    const stored = scaled(10_000, settings);
    const { api } = sandbox.clusters.remote.plane;
    await pMap(numbered('finished', stored), (name) => storeFinished(api, name), {
      concurrency: 16,
    });
    return [alone, await measure(`The same with ${counted(stored)} finished requests stored`)];
  });
