import { type ClusterStatus, CONFIRM_REMOVAL_ANNOTATION } from '@keelson/api-keelson';
import { UNAVAILABLE, withoutTrouble } from './progress.ts';
import { listNames, type Trouble } from './trouble.ts';

/** `Deleting` and `Gone` speak of the ManagedCluster. */
export type Presence = 'Available' | 'Unavailable' | 'Deleting' | 'Gone';

/** A cluster that has works of the bundle, and is no longer among its targets. */
export interface Leaver {
  readonly row: ClusterStatus;
  readonly presence: Presence;
}

export interface RemovalRules {
  readonly maxRemovals: number;
  /** Whether any cluster that has the bundle is still selected. */
  readonly anyStays: boolean;
  /** Whether a person has just allowed what is pending. */
  readonly confirmed: boolean;
  /** Nothing starts to go while the bundle may not change clusters. */
  readonly paused: boolean;
  readonly generation: number;
  readonly graceMs: number;
  readonly now: Date;
}

export interface Removals {
  readonly rows: readonly ClusterStatus[];
  /** Set while a person has to confirm. */
  readonly unconfirmed?: Trouble | undefined;
}

/** Decides which deselected clusters lose their works now: those whose row becomes `Removing`. */
export function decideRemovals(leavers: readonly Leaver[], rules: RemovalRules): Removals {
  const pending = leavers.filter(isPending).map(({ row }) => row);
  const tooMany = pending.length > rules.maxRemovals || (pending.length > 0 && !rules.anyStays);
  const stalled = tooMany && !rules.confirmed;
  return {
    rows: leavers.map((leaver) => rowOf(leaver, stalled && isPending(leaver), rules)),
    unconfirmed: stalled ? confirmationFor(pending, rules) : undefined,
  };
}

function isPending({ row, presence }: Leaver): boolean {
  return presence !== 'Deleting' && row.state !== 'Removing' && !row.removalConfirmed;
}

function rowOf({ row, presence }: Leaver, stalled: boolean, rules: RemovalRules): ClusterStatus {
  if (row.state === 'Removing') return removing(row.name, presence);
  const deselected: ClusterStatus = {
    ...withoutTrouble(row),
    state: 'Deselected',
    removalConfirmed: rules.confirmed || row.removalConfirmed,
    // The grace period starts over when a cluster comes back: its Placement may not have noticed.
    deselectedAt: undefined,
  };
  if (presence === 'Deleting') return { ...deselected, ...CLUSTER_DELETING };
  if (presence === 'Unavailable') return { ...deselected, ...UNAVAILABLE };

  const deselectedAt = row.deselectedAt ?? rules.now.toISOString();
  if (stalled) return { ...deselected, deselectedAt, reason: 'RemovalNeedsConfirmation' };
  if (rules.paused || rules.now.getTime() < Date.parse(deselectedAt) + rules.graceMs) {
    return { ...deselected, deselectedAt, reason: 'GracePeriod' };
  }
  return removing(row.name, presence);
}

/** Forgets the revision, so that a cluster selected again midway takes a turn like a new one. */
export function removing(name: string, presence: Presence): ClusterStatus {
  return { name, state: 'Removing', ...(presence === 'Unavailable' && UNAVAILABLE) };
}

const CLUSTER_DELETING: Trouble = {
  reason: 'ClusterDeleting',
  message: 'The ManagedCluster is being deleted',
};

function confirmationFor(pending: readonly ClusterStatus[], rules: RemovalRules): Trouble {
  const excess = rules.anyStays
    ? `more than maxRemovals (${rules.maxRemovals}) allows`
    : 'which would leave it on no cluster';
  return {
    reason: 'RemovalNeedsConfirmation',
    message: `The bundle would be removed from ${listNames(pending)}, ${excess}. Correct the targets, or annotate the bundle with ${CONFIRM_REMOVAL_ANNOTATION}=${rules.generation}`,
  };
}
