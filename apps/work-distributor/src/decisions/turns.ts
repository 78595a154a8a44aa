import type { ClusterStatus } from '@keelson/api-keelson';
import { DEADLINE_EXCEEDED } from './progress.ts';
import { emptyMandatoryGroup, type Stage, stagesOf } from './stages.ts';
import type { Strategy } from './strategy.ts';
import { listNames } from './trouble.ts';
import { failureOf, type Verdict } from './verdict.ts';

export interface Rollout {
  readonly revision: string;
  /** The bundle is on its way back to a revision that has made it Ready before. */
  readonly goingBack: boolean;
  readonly strategy: Strategy;
}

export interface Turns {
  /** The clusters that get the revision now. */
  readonly start: readonly ClusterStatus[];
  /** Why the rollout cannot go on, even when nothing else is under way. */
  readonly blocked?: Verdict;
}

/** Decides which clusters go next, from nothing but the rows of the status, given in name order. */
export function nextTurns(allRows: readonly ClusterStatus[], rollout: Rollout): Turns {
  const rows = allRows.filter(
    ({ state, deselectedAt }) => state !== 'Removing' && (state !== 'Deselected' || deselectedAt),
  );
  if (rows.length === 0) return { start: [] };
  const rescued = rescue(rows, rollout);
  if (rescued) return { start: rescued };

  const emptyGroup = emptyMandatoryGroup(rows, rollout.strategy);
  if (emptyGroup) {
    const message = `The mandatory decision group ${emptyGroup} holds no cluster: correct mandatoryDecisionGroups, or the Placement`;
    return { start: [], blocked: { state: 'Stalled', reason: 'MandatoryGroupEmpty', message } };
  }

  const stages = stagesOf(rows, rollout.strategy);
  const breached = stages.find((stage) => failedIn(stage).length > stage.failureBudget);
  if (breached) return { start: [], blocked: failureOf(failedIn(breached)) };

  const holdsSlot = (row: ClusterStatus): boolean => isUnderWay(row, rollout.revision);
  const stage = stages.find((each) => each.clusters.some((row) => isOpen(row, each, rollout)));
  if (!stage) return { start: [] };
  // A cluster that catches up late waits until the stage that overtook it has come to rest.
  if (stages.some((other) => other !== stage && other.clusters.some(holdsSlot)))
    return { start: [] };

  const busy = stage.clusters.filter(holdsSlot).length;
  const waiting = stage.clusters.filter(({ state }) => state === 'Waiting');
  if (busy > 0 || waiting.length > 0) {
    return { start: waiting.slice(0, Math.max(0, stage.concurrency - busy)) };
  }
  const absent = stage.clusters.filter((row) => isOpen(row, stage, rollout));
  const message = `The rollout waits for ${listNames(absent)} of a mandatory group`;
  const state = absent.some((row) => row.state === 'Held') ? 'Stalled' : 'Reconciling';
  return { start: [], blocked: { state, reason: 'MandatoryGroupBlocked', message } };
}

/** Whether later stages must wait for this cluster. */
function isOpen(row: ClusterStatus, { mandatory }: Stage, { revision }: Rollout): boolean {
  if (row.state === 'Waiting' || isUnderWay(row, revision)) return true;
  return mandatory && !(row.revision === revision && row.passed);
}

/** As in OCM, a failed cluster keeps its slot until the deadline. */
function isUnderWay(row: ClusterStatus, revision: string): boolean {
  if (row.state === 'Held') return row.revision === revision && !row.passed;
  if (row.state === 'Failed') return row.reason !== DEADLINE_EXCEEDED;
  return row.state === 'Progressing' || row.state === 'Soaking';
}

/**
 * On the way back to a good revision, the clusters that another one left unwell go before all
 * others, and no trouble elsewhere in the fleet keeps them waiting.
 */
function rescue(
  rows: readonly ClusterStatus[],
  { revision, goingBack, strategy }: Rollout,
): ClusterStatus[] | undefined {
  if (!goingBack) return undefined;
  const unwell = rows.filter(
    (row) => row.state === 'Waiting' && row.revision && !(row.passed && row.healthySince),
  );
  if (unwell.length === 0) return undefined;
  const busy = rows.filter((row) => isUnderWay(row, revision) && !row.passed).length;
  const window = stagesOf(rows, strategy).find(({ mandatory }) => !mandatory);
  return unwell.slice(0, Math.max(0, (window?.concurrency ?? Infinity) - busy));
}

function failedIn({ clusters }: Stage): ClusterStatus[] {
  return clusters.filter(({ state }) => state === 'Failed');
}
