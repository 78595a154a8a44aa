import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { faultNames } from './faults.ts';
import { forReplay, record, replay } from './replay.ts';
import { scenarios } from './scenarios/index.ts';
import { startStage } from './stage.ts';

describe.each(scenarios)('$service', (scenario) => {
  let stage, subject, clean;

  beforeAll(async () => {
    stage = await startStage([scenario], () => forReplay);
    [subject] = stage.subjects;
    clean = await record(stage, subject);
  });
  afterAll(() => stage?.sandbox.stop());

  it.for(faultNames)(
    "reaches the clean run's end state when %s any write",
    { timeout: 3_600_000 },
    async (fault) => {
      // Statuses merge differently from run to run, so a replay may have more writes, or fewer.
      let [replays, write] = [0, 1];
      for (let met = true; met || write <= clean.writes.length; write++) {
        met = await replay(stage, subject, clean, { fault, write });
        if (met) replays++;
      }
      console.log(`${scenario.service}, ${fault} a write: ${replays} replays`);
      expect(replays).toBeGreaterThan(clean.writes.length / 2);
    },
  );
});
