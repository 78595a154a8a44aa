import type { BackgroundCondition } from '../decisions/background-migrations.ts';
import { Poller } from '../poller.ts';
import type { MigrationReader } from './migration-reader.ts';
import type { AdminTarget } from './plan.ts';

/** The first look at an old instance reads a thousand migrations or more. */
const TIMEOUT_MS = 120_000;
/** Only an upgrade queues new ones, and that starts a look of its own. */
const INTERVALS_WHEN_FINISHED = 10;

export type MigrationPoller = Poller<AdminTarget, BackgroundCondition>;

export function createMigrationPoller(reader: MigrationReader): MigrationPoller {
  return new Poller({
    ask: (target, signal) => reader.read(target, { timeoutMs: TIMEOUT_MS, signal }),
    intervalMs: ({ intervalMs }, { status }) =>
      intervalMs * (status === 'True' ? INTERVALS_WHEN_FINISHED : 1),
    isFailure: ({ status }) => status === 'Unknown',
  });
}
