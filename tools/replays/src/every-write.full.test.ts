import { faultNames, forReplay, nameOf, record, sweep } from '@keelson/testing';
import { afterAll, beforeAll, it } from 'vitest';
import { scenarios } from './scenarios/index.ts';
import { workBundles } from './scenarios/work-bundles.ts';
import { startStage } from './stage.ts';

// Not through `console`, whose lines some reporters drop when the test passes.
const print = (line) => process.stdout.write(`${line}\n`);

const stages = [];
const counts = {};

beforeAll(async () => {
  // The distributor has the most writes and the longest scenario, so two copies share its faults.
  for (const cast of [scenarios, [workBundles]])
    stages.push(await startStage(cast, () => forReplay));
}, 600_000);

afterAll(async () => {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  print(`${total} replays met their fault and passed: ${JSON.stringify(counts)}`);
  await Promise.all(stages.map(({ sandbox }) => sandbox.stop()));
});

// Side by side, because a replay mostly waits.
it.concurrent.for(scenarios.map(({ service }) => service))(
  "%s reaches the clean run's end state after each fault at each write",
  { timeout: 3 * 3_600_000 },
  async (service, { expect }) => {
    const dueFaults = faultNames.values();

    async function takeFaults(stage) {
      const subject = stage.subjects.find(({ scenario }) => scenario.service === service);
      if (!subject) return;
      const clean = await record(subject);
      for (const fault of dueFaults) {
        const { passed, missed, failures } = await sweep(subject, clean, fault);
        const title = `${service}, ${fault} a write`;
        counts[service] = (counts[service] ?? 0) + passed;
        print(`${title}: ${passed} passed, of ${clean.writes.length} writes in the clean run`);
        if (missed.length > 0) print(`  not made again: ${missed.map(nameOf).join(', ')}`);
        failures.forEach(print);

        expect.soft(failures, title).toEqual([]);
        // Only a repeat of an action can be merged away.
        expect
          .soft(
            missed.filter(({ nth }) => nth === 1),
            title,
          )
          .toEqual([]);
        expect.soft(passed, title).toBeGreaterThan(clean.writes.length / 2);
      }
    }

    await Promise.all(stages.map(takeFaults));
  },
);
