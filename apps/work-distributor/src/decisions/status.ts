import type { ClusterStatus, WorkBundleStatus } from '@keelson/api-keelson';
import { timestamp, truncate } from '@keelson/kube';
import { setReadiness } from '@keelson/operator';
import { currentRevision, noteOnRevision } from './history.ts';
import { countClusters, type Verdict } from './verdict.ts';

// With these, the rows of the largest fleet still fit in one object.
const MAX_ROW_MESSAGES = 50;
const MAX_ROW_MESSAGE_BYTES = 1024;

/** Completes a status: its counts, its conditions as kstatus reads them, and the last good revision. */
export function settle(
  status: WorkBundleStatus,
  verdict: Verdict,
  { generation, now }: { generation: number | undefined; now: Date },
): WorkBundleStatus {
  const counts = countClusters(status.clusters ?? []);
  return {
    ...(verdict.state === 'Ready' ? asGood(status, now) : status),
    observedGeneration: generation,
    conditions: setReadiness(
      status.conditions,
      { ...verdict, observedGeneration: generation },
      now,
    ),
    counts,
    progress: `${counts.ready}/${counts.total}`,
    clusters: status.clusters && withBoundedMessages(status.clusters),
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

/** Every row keeps its reason. Failed clusters have the first claim on a message. */
function withBoundedMessages(rows: readonly ClusterStatus[]): ClusterStatus[] {
  const isFailed = ({ state }: ClusterStatus): number => Number(state === 'Failed');
  const heard = new Set(
    rows
      .filter(({ message }) => message)
      .sort((a, b) => isFailed(b) - isFailed(a))
      .slice(0, MAX_ROW_MESSAGES),
  );
  return rows.map((row) => {
    if (!row.message) return row;
    const message = heard.has(row) ? truncate(row.message, MAX_ROW_MESSAGE_BYTES) : undefined;
    return { ...row, message };
  });
}
