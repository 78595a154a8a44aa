import { afterAll, beforeAll, beforeEach, test } from 'vitest';
import type { SandboxCluster } from './cluster.ts';
import { type Sandbox, type SandboxOptions, startSandbox } from './sandbox.ts';

/** The first start may have to download the programs. */
const START_TIMEOUT_MS = 600_000;

type World<Name extends string> = Record<Name, SandboxCluster> & { sandbox: Sandbox<Name> };

type SetUp<Name extends string> = (world: World<Name>) => Promise<void>;

/**
 * One sandbox for a whole test file. By the first test, the returned object holds it, its clusters by
 * name, and whatever `setUp` has added. A test that fails prints the logs.
 */
export function useSandbox<Name extends string>(
  options: SandboxOptions<Name>,
  setUp?: SetUp<Name>,
): World<Name> {
  const world: Partial<World<Name>> = {};
  beforeAll(() => start(world, options, setUp), START_TIMEOUT_MS);
  afterAll(() => world.sandbox?.stop());
  return withLogsOnFailure(world);
}

/**
 * Like `useSandbox`, for all the test files that call the returned function. The first of them starts
 * the sandbox. They run one after another in any order, so each must leave it working.
 */
export function sharedSandbox<Name extends string>(
  options: SandboxOptions<Name>,
  setUp?: SetUp<Name>,
): () => World<Name> {
  const world: Partial<World<Name>> = {};
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
  const shared = test.extend('started', { scope: 'worker' }, ({}, { onCleanup }) => {
    onCleanup(() => world.sandbox?.stop());
    return start(world, options, setUp);
  });
  return () => {
    shared.beforeAll(({ started }) => started, START_TIMEOUT_MS);
    return withLogsOnFailure(world);
  };
}

async function start<Name extends string>(
  world: Partial<World<Name>>,
  options: SandboxOptions<Name>,
  setUp?: SetUp<Name>,
): Promise<void> {
  const sandbox = await startSandbox(options);
  const started = Object.assign(world, sandbox.clusters, { sandbox });
  await setUp?.(started);
}

function withLogsOnFailure<Name extends string>(world: Partial<World<Name>>): World<Name> {
  beforeEach(({ onTestFailed }) => onTestFailed(() => console.error(world.sandbox?.logs())));
  return world as World<Name>;
}
