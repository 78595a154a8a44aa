import type { RevisionStatus, WorkBundleStatus } from '@keelson/api-keelson';
import { timestamp } from '@keelson/kube';

const MAX_REVISIONS = 10;

/** Makes a revision the current one. One that returns brings back what is known of it. */
export function withRevision(
  status: WorkBundleStatus,
  revision: string,
  now: Date,
): WorkBundleStatus {
  const history = status.revisions ?? [];
  if (history[0]?.revision === revision) return status;
  const earlier = history.find((entry) => entry.revision === revision);
  const others = history.filter((entry) => entry !== earlier);
  // However many bad revisions follow, the way back to the last good one stays short.
  const dropped = others.findLast((entry) => entry.revision !== status.lastGoodRevision);
  const kept = others.filter((entry) => others.length < MAX_REVISIONS || entry !== dropped);
  const revisions = [{ ...earlier, revision, startedAt: timestamp(now) }, ...kept];
  return { ...status, revision, revisions, goingBack: earlier?.succeededAt ? true : undefined };
}

export function currentRevision(status: WorkBundleStatus): RevisionStatus | undefined {
  return status.revisions?.[0];
}

export function noteOnRevision(
  status: WorkBundleStatus,
  note: Partial<RevisionStatus>,
): WorkBundleStatus {
  const revisions = status.revisions?.map((entry, age) => (age ? entry : { ...entry, ...note }));
  return { ...status, revisions };
}
