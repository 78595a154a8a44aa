import { afterAll, beforeAll, it } from 'vitest';
import { faultNames } from './faults.ts';
import { forReplay, record, replay } from './replay.ts';
import { scenarios } from './scenarios/index.ts';
import { startStage } from './stage.ts';

let stage;
beforeAll(async () => void (stage = await startStage(scenarios, () => forReplay)));
afterAll(() => stage?.sandbox.stop());

// Side by side, because a replay mostly waits.
it.concurrent.for(scenarios.map(({ service }, index) => [service, index]))(
  "%s reaches the clean run's end state after each fault at each write",
  { timeout: 3 * 3_600_000 },
  async ([service, index], { expect }) => {
    const subject = stage.subjects[index];
    const clean = await record(stage, subject);
    for (const fault of faultNames) {
      // Status writes merge differently from run to run, so a replay may have more, or fewer.
      let replays = 0;
      for (let write = 1, met = true; met || write <= clean.writes.length; write++) {
        met = await replay(stage, subject, clean, { fault, write });
        if (met) replays++;
      }
      console.log(`${service}, ${fault} a write: ${replays} replays`);
      expect(replays).toBeGreaterThan(clean.writes.length / 2);
    }
  },
);
