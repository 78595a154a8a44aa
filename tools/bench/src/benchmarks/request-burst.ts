import pMap from 'p-map';
import { type Benchmark, counted, numbered, scaled, withSandbox } from '../benchmark.ts';
import { atLeast } from '../figure.ts';
import { timeUntil } from '../observer.ts';
import { type Contender, hasSucceeded, requestClusters, setUpRig } from '../requests/rig.ts';
import { bestConcurrency, interleave, typical } from '../rounds.ts';

const CLIENTS = 16;

export const requestBurst: Benchmark = (settings) =>
  withSandbox({ clusters: requestClusters, nats: true }, async (sandbox) => {
    const { program } = settings;
    const count = scaled(1000, settings);
    const rig = await setUpRig(sandbox);

    /** From the first create to the contender's last write. */
    const burstMs = (contender: Contender, size = count): Promise<number> =>
      rig.with(contender, (ended) => {
        const done = Promise.all([
          rig.requests.when('every request succeeds', hasSucceeded, size, ended),
          rig.runs.when('every run is deleted', (_, type) => type === 'DELETED', size, ended),
        ]).then(async ([, deleted]) => Math.max(deleted, await rig.requests.quiet()));
        return timeUntil([done], () =>
          pMap(numbered('burst', size), (name) => rig.submit(name), { concurrency: CLIENTS }),
        );
      });

    const floorConcurrency = await bestConcurrency(
      (n) => burstMs({ floorConcurrency: n }, Math.ceil(count / 4)),
      settings,
    );
    const rate = (contender: Contender) => async () => (count * 1000) / (await burstMs(contender));
    const contenders = {
      floor: rate({ floorConcurrency }),
      subject: rate(program ? { program } : { nats: false }),
      withNats: program ? () => Promise.resolve(NaN) : rate({ nats: true }),
    };
    const rounds = await interleave(contenders, settings);

    const burst = {
      work: `A burst of ${counted(count)} InternalRequests`,
      measure: "throughput ÷ the floor's",
      target: atLeast(0.9),
      samples: rounds.map(({ subject, floor }) => subject / floor),
      detail: `${typical(rounds, (r) => r.subject)} a second; floor ${typical(rounds, (r) => r.floor)}, ${floorConcurrency} at once`,
    };
    if (program) return [burst];
    const withNats = {
      work: 'The same burst with NATS on',
      measure: 'throughput ÷ that with NATS off',
      target: atLeast(0.9),
      samples: rounds.map((round) => round.withNats / round.subject),
      detail: `${typical(rounds, (r) => r.withNats)} a second`,
    };
    return [burst, withNats];
  });
