import { describe } from 'vitest';
import { overTheBus } from './bus.fixture.ts';
import { commands } from './commands.fixture.ts';
import { delivery } from './delivery.fixture.ts';
import { manual } from './manual.fixture.ts';
import { outages } from './outages.fixture.ts';
import { removals } from './removals.fixture.ts';
import { rollouts } from './rollouts.fixture.ts';
import { workloads } from './workloads.fixture.ts';
import { useWorld } from './world.fixture.ts';

const world = useWorld();

describe.concurrent('a WorkBundle', () => {
  overTheBus(world);
  workloads(world);
  rollouts(world);
  removals(world);
  delivery(world);
  manual(world);
  commands(world);
});

describe('the work-distributor', () => {
  outages(world);
});
