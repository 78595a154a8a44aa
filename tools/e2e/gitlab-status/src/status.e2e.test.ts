import { describe } from 'vitest';
import { outageScenarios } from './outages.fixture.ts';
import { probeScenarios } from './probes.fixture.ts';
import { resourceScenarios } from './resource.fixture.ts';
import { standInScenarios } from './stand-ins.fixture.ts';
import { upgradeScenarios } from './upgrades.fixture.ts';
import { useWorld } from './world.fixture.ts';

const world = useWorld();

describe.concurrent('the status of a GitLab', () => {
  probeScenarios(world);
  upgradeScenarios(world);
  outageScenarios(world);
  resourceScenarios(world);
});

describe.concurrent('the stand-ins', () => standInScenarios(world));
