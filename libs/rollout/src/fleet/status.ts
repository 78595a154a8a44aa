import type { WorkBundleStatus } from '@keelson/api-keelson';
import { timestamp } from '@keelson/kube';
import type { FleetIndex } from './fleet-index.ts';
import type { Decision } from './fleet.ts';
import { currentRevision, noteOnRevision } from './history.ts';
import { countsOf } from './readiness.ts';
import { storedRows } from './stored-rows.ts';

/** Puts a decision in a status: the rows, their counts and the last good revision. */
export function withDecision(
  status: WorkBundleStatus,
  index: FleetIndex,
  { readiness, rowsChanged }: Decision,
  nowMs: number,
): WorkBundleStatus {
  const counts = countsOf(index.all);
  return {
    ...(readiness.state === 'Ready' ? asGood(status, new Date(nowMs)) : status),
    counts,
    progress: `${counts.ready}/${counts.total}`,
    clusters: rowsChanged ? storedRows(index.rows()) : status.clusters,
  };
}

function asGood(status: WorkBundleStatus, now: Date): WorkBundleStatus {
  const succeededAt = currentRevision(status)?.succeededAt ?? timestamp(now);
  return {
    ...noteOnRevision(status, { succeededAt }),
    lastGoodRevision: status.revision,
    // Clusters that join from here on have never had the revision, and must soak.
    goingBack: undefined,
  };
}
