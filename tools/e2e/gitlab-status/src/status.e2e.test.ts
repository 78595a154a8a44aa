import { describe } from 'vitest';
import { outages } from './outages.fixture.ts';
import { probes } from './probes.fixture.ts';
import { resource } from './resource.fixture.ts';
import { standIns } from './stand-ins.fixture.ts';
import { upgrades } from './upgrades.fixture.ts';
import { useWorld } from './world.fixture.ts';

const world = useWorld();

describe.concurrent('the status of a GitLab', () => {
  probes(world);
  upgrades(world);
  outages(world);
  resource(world);
});

describe.concurrent('the stand-ins', () => standIns(world));
