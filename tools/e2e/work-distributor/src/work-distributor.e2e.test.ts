import { describe } from 'vitest';
import { busScenarios } from './bus.fixture.ts';
import { commandScenarios } from './commands.fixture.ts';
import { manualScenarios } from './manual.fixture.ts';
import { outageScenarios } from './outages.fixture.ts';
import { removalScenarios } from './removals.fixture.ts';
import { rolloutScenarios } from './rollouts.fixture.ts';
import { useWorld } from './world.fixture.ts';

const world = useWorld();

describe.concurrent('a WorkBundle', () => {
  busScenarios(world);
  rolloutScenarios(world);
  removalScenarios(world);
  manualScenarios(world);
  commandScenarios(world);
});

describe('the work-distributor', () => {
  outageScenarios(world);
});
