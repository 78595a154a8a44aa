import { commands } from './commands.fixture.ts';
import { useWorld } from './world.fixture.ts';
commands(useWorld());
