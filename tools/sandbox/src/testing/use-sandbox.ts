import { afterAll, beforeAll, beforeEach } from 'vitest';
import type { SandboxCluster } from '../cluster.ts';
import { type Sandbox, type SandboxOptions, startSandbox } from '../sandbox.ts';

type World<Name extends string> = Record<Name, SandboxCluster> & { sandbox: Sandbox<Name> };

/**
 * One sandbox for a whole test file. By the first test, the returned object holds it, its clusters by
 * name, and whatever `setUp` has added. A test that fails prints the logs.
 */
export function useSandbox<Name extends string>(
  options: SandboxOptions<Name>,
  setUp?: (world: World<Name>) => Promise<void>,
): World<Name> {
  const world = {} as World<Name>;
  let sandbox: Sandbox<Name> | undefined;
  beforeAll(async () => {
    sandbox = await startSandbox(options);
    Object.assign(world, sandbox.clusters, { sandbox });
    await setUp?.(world);
  });
  beforeEach(({ onTestFailed }) => onTestFailed(() => console.error(sandbox?.logs())));
  afterAll(() => sandbox?.stop());
  return world;
}
