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
  const message = rollout.goingBack ? undefined : missingGroupIn(index);
  if (message)
    return { next: [], blocked: { state: 'Stalled', reason: 'MandatoryGroupEmpty', message } };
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
  return { next: [], blocked: waitingFor(stage) };
}

function missingGroupIn(index: FleetIndex): string | undefined {
  const empty = index.emptyMandatoryGroup();
  if (empty) {
    const group = empty.groupName ? `"${empty.groupName}"` : `with index ${empty.groupIndex ?? 0}`;
    return `The mandatory decision group ${group} holds no cluster: correct mandatoryDecisionGroups, or the Placement`;
  }
  // With the canaries gone, their index would send all of production at once.
  const { gap, mandatory } = index.rollout;
  if (!gap || index.all.count('Waiting') === 0) return undefined;
  return mandatory.some(
    ({ groupName, groupIndex = 0 }) => !groupName && groupIndex >= gap.groupIndex,
  )
    ? `The decision group "${gap.group}" holds no cluster, so each groupIndex from ${gap.groupIndex} on now means another group: use groupName in mandatoryDecisionGroups`
    : undefined;
}

/** Whether later stages must wait for it. */
function isOpen({ clusters, mandatory }: Stage): boolean {
  const unfinished = clusters.count('Waiting') + clusters.count('holdsSlot');
  return unfinished > 0 || (mandatory && clusters.count('unproven') > 0);
}

function waitingFor({ clusters }: Stage): Hold {
  const [held] = clusters.first('Held', 1);
  const detail = held?.state === 'Held' ? `; ${held.name}: ${held.cause.message}` : '';
  return {
    state: clusters.count('needsPerson') > 0 ? 'Stalled' : 'Reconciling',
    reason: 'MandatoryGroupBlocked',
    message: `The rollout waits for ${clusters.names('unproven')} of a mandatory group${detail}`,
  };
}

function waiting(rows: readonly Row[]): Waiting[] {
  return rows.filter((row) => row.state === 'Waiting');
}
