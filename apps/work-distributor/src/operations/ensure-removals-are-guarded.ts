import { CONFIRM_REMOVAL_ANNOTATION, type WorkBundle } from '@keelson/api-keelson';
import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { decideRemovals } from '../decisions/removal.ts';
import type { Service } from '../service.ts';
import { bundleKey, passKey, rosterKey, wakeBy } from '../state.ts';
import { writeFailure } from '../writes.ts';

export function isRemovalConfirmed({ metadata }: WorkBundle): boolean {
  return metadata.annotations?.[CONFIRM_REMOVAL_ANNOTATION] === String(metadata.generation);
}

/**
 * Lets a deselected cluster go after the grace period. Too many at once hold the whole bundle: the
 * targets may be a slip, and then their new clusters should not get it either.
 */
export function ensureRemovalsAreGuarded({ settings }: Service): Task {
  const graceMs = settings.removalGracePeriod;
  return operation('ensureRemovalsAreGuarded', ({ state }) => {
    const { leavers, anyStays, settled } = state.get(rosterKey);
    if (leavers.length === 0) return continueProcessing();
    const bundle = state.get(bundleKey);
    const pass = state.get(passKey);
    const paused = pass.pause !== undefined || !settled;

    const { rows, unconfirmed } = decideRemovals(leavers, {
      maxRemovals: bundle.spec.targets.maxRemovals ?? 1,
      confirmed: settled && isRemovalConfirmed(bundle),
      generation: bundle.metadata.generation ?? 0,
      now: new Date(),
      anyStays,
      paused,
      graceMs,
    });
    for (const row of rows) {
      const failure = row.state === 'Removing' && writeFailure(pass, row.name);
      pass.rows.set(row.name, { ...row, ...failure });
      if (row.reason === 'GracePeriod' && row.deselectedAt && !paused) {
        wakeBy(pass, Date.parse(row.deselectedAt) + graceMs);
      }
    }
    pass.hold = unconfirmed && { state: 'Stalled', ...unconfirmed };
    return continueProcessing();
  });
}
