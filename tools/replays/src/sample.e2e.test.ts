import * as fc from 'fast-check';
import { faultNames, forReplay, record, replay } from '@keelson/testing';
import { afterAll, beforeAll, it } from 'vitest';
import { scenarios } from './scenarios/index.ts';
import { startStage } from './stage.ts';

const seed = Number(process.env.KEELSON_REPLAY_SEED ?? 1);
const replaysOf = (service) => (service === 'work-distributor' ? 3 : faultNames.length);

let stage;
beforeAll(async () => void (stage = await startStage(scenarios, () => forReplay)));
afterAll(() => stage?.sandbox.stop());

it.concurrent.for(scenarios.map(({ service }, index) => [service, index]))(
  `%s reaches the clean run's end state after a sample of faults (seed ${seed})`,
  { timeout: 600_000 },
  async ([service, index], { expect }) => {
    const subject = stage.subjects[index];
    const clean = await record(subject);
    const count = replaysOf(service);
    const [faults] = fc.sample(
      fc.shuffledSubarray(faultNames, { minLength: count, maxLength: count }),
      { seed, numRuns: 1 },
    );
    const writes = fc.sample(fc.noBias(fc.constantFrom(...clean.writes)), {
      seed: seed + index,
      numRuns: count,
    });

    const met = [];
    for (const [turn, fault] of faults.entries()) {
      met.push(await replay(subject, clean, { fault, write: writes[turn] }));
    }
    expect(met).toContain(true);
  },
);
