import type { Hold } from '../cluster/row/cause.ts';
import type { Row, Waiting } from '../cluster/row/row.ts';
import type { FleetIndex, Stage } from './fleet-index.ts';
import { failureIn } from './readiness.ts';

export interface Turns {
  /** The clusters whose turn has come. */
  readonly next: readonly Waiting[];
  /** Why the rollout cannot go on, even when nothing else is under way. */
  readonly blocked?: Hold;
}

/** Says which clusters the strategy lets go next. */
export function nextTurns(index: FleetIndex): Turns {
  const { all, rollout } = index;
  if (all.count('inPlay') === 0) return { next: [] };
  const stages = index.stages();
  // On the way back, clusters that another revision left unwell go first, whatever ails the fleet.
  if (rollout.goingBack && all.count('unwell') > 0) {
    const window = stages.find(({ mandatory }) => !mandatory)?.concurrency ?? Infinity;
    return { next: waiting(all.first('unwell', window - all.count('midTurn'))) };
  }

  // A misspelt canary must not be skipped. But a canary that is gone must not bar the way back.
  const empty = rollout.goingBack ? undefined : index.emptyMandatoryGroup();
  if (empty) {
    const group = empty.groupName ? `"${empty.groupName}"` : `with index ${empty.groupIndex ?? 0}`;
    const message = `The mandatory decision group ${group} holds no cluster: correct mandatoryDecisionGroups, or the Placement`;
    return { next: [], blocked: { state: 'Stalled', reason: 'MandatoryGroupEmpty', message } };
  }
  const breached = stages.find(
    ({ clusters, failureBudget }) => clusters.count('Failed') > failureBudget,
  );
  if (breached) return { next: [], blocked: failureIn(breached.clusters, all) };

  const stage = stages.find(isOpen);
  if (!stage) return { next: [] };
  const { clusters, concurrency } = stage;
  const busy = clusters.count('holdsSlot');
  // A cluster that catches up late waits until the stage that overtook it has come to rest.
  if (all.count('holdsSlot') > busy) return { next: [] };
  if (busy > 0 || clusters.count('Waiting') > 0) {
    return { next: waiting(clusters.first('Waiting', concurrency - busy)) };
  }
  const message = `The rollout waits for ${clusters.names('unproven')} of a mandatory group${heldIn(stage)}`;
  const state = clusters.count('needsPerson') > 0 ? 'Stalled' : 'Reconciling';
  return { next: [], blocked: { state, reason: 'MandatoryGroupBlocked', message } };
}

/** Whether later stages must wait for it. */
function isOpen({ clusters, mandatory }: Stage): boolean {
  const unfinished = clusters.count('Waiting') + clusters.count('holdsSlot');
  return unfinished > 0 || (mandatory && clusters.count('unproven') > 0);
}

function heldIn({ clusters }: Stage): string {
  const [row] = clusters.first('Held', 1);
  return row?.state === 'Held' ? `; ${row.name}: ${row.cause.message}` : '';
}

function waiting(rows: readonly Row[]): Waiting[] {
  return rows.filter((row) => row.state === 'Waiting');
}
