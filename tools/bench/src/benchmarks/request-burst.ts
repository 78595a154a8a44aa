import pMap from 'p-map';
import { type Benchmark, counted, numbered, scaled, withSandbox } from '../benchmark.ts';
import { atLeast } from '../figure.ts';
import { timeUntil } from '../observer.ts';
import { type Contender, hasSucceeded, requestClusters, setUpRig } from '../requests/rig.ts';
import { bestConcurrency, cpuBeside, interleave, typical } from '../rounds.ts';
import { type Cost, costOf } from '../usage.ts';

const CLIENTS = 16;
const NOT_RUN: Cost = { ms: NaN, serversMs: NaN, clientsMs: NaN };

export const requestBurst: Benchmark = (settings) =>
  withSandbox({ clusters: requestClusters, nats: true }, async (sandbox) => {
    const { program } = settings;
    const count = scaled(1000, settings);
    const rig = await setUpRig(sandbox);

    /** From the first create to the contender's last write. */
    const burstBy = (contender: Contender, size = count): Promise<Cost> =>
      rig.with(contender, async (ended) => {
        const done = Promise.all([
          rig.requests.when('every request succeeds', hasSucceeded, size, ended),
          rig.runs.when('every run is deleted', (_, type) => type === 'DELETED', size, ended),
        ]).then(async ([, deleted]) => Math.max(deleted, await rig.requests.quiet()));
        const cost = await costOf(() =>
          timeUntil([done], () =>
            pMap(numbered('burst', size), (name) => rig.submit(name), { concurrency: CLIENTS }),
          ),
        );
        // A controller that never reached NATS, or fell behind, would look as fast as one without it.
        if ('nats' in contender && contender.nats && (await rig.announced()) < size) {
          throw new Error('With NATS on, the burst ended before every request was announced');
        }
        return cost;
      });

    const floorConcurrency = await bestConcurrency(
      async (n) => (await burstBy({ floorConcurrency: n }, Math.ceil(count / 4))).ms,
      settings,
    );
    const contenders = {
      floor: () => burstBy({ floorConcurrency }),
      subject: () => burstBy(program ? { program } : { nats: false }),
      withNats: () => (program ? Promise.resolve(NOT_RUN) : burstBy({ nats: true })),
    };
    const rate = ({ ms }: Cost): number => (count * 1000) / ms;
    const rounds = await interleave(contenders, settings);

    const burst = {
      work: `A burst of ${counted(count)} InternalRequests`,
      measure: "throughput ÷ the floor's",
      target: atLeast(0.9),
      samples: rounds.map(({ subject, floor }) => floor.ms / subject.ms),
      detail: `${typical(rounds, (r) => rate(r.subject))} a second; floor ${typical(rounds, (r) => rate(r.floor))}, ${floorConcurrency} at once. ${cpuBeside(rounds)}`,
    };
    if (program) return [burst];
    const withNats = {
      work: 'The same burst with NATS on',
      measure: 'throughput ÷ that with NATS off',
      target: atLeast(0.9),
      samples: rounds.map((round) => round.subject.ms / round.withNats.ms),
      detail: `${typical(rounds, (r) => rate(r.withNats))} a second`,
    };
    return [burst, withNats];
  });
