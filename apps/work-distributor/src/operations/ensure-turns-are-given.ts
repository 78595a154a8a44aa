import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { dueAt, start } from '../decisions/progress.ts';
import { nextTurns } from '../decisions/turns.ts';
import type { Verdict } from '../decisions/verdict.ts';
import { passKey, rolloutKey, rosterKey, rowsByName, wakeBy } from '../state.ts';

const PLACEMENT_NOT_SETTLED: Verdict = {
  state: 'Reconciling',
  reason: 'PlacementNotSettled',
  message: "Waiting for the Placement's decisions to agree with its status",
};

/** Marks the clusters whose turn has come. Nothing is written to them until that is stored. */
export function ensureTurnsAreGiven(): Task {
  return operation('ensureTurnsAreGiven', ({ state, logger }) => {
    const pass = state.get(passKey);
    if (pass.pause ?? pass.hold) return continueProcessing();
    const rollout = state.get(rolloutKey);
    const rows = rowsByName(pass);

    // The missing decision may be the canary's.
    if (!state.get(rosterKey).settled) {
      const waits = rows.length === 0 || rows.some((row) => row.state === 'Waiting');
      pass.blocked = waits ? PLACEMENT_NOT_SETTLED : undefined;
      return continueProcessing();
    }

    const turns = nextTurns(rows, rollout);
    pass.blocked = turns.blocked;
    for (const waiting of turns.start) {
      const row = start(waiting, rollout.revision, new Date());
      pass.rows.set(row.name, row);
      pass.memory.of(row.name).failure = undefined;
      wakeBy(pass, dueAt(row, rollout.strategy));
      logger.info({ cluster: row.name, revision: row.revision }, 'Starting a cluster');
    }
    return continueProcessing();
  });
}
