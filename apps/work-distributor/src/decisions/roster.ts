import type { ClusterStatus } from '@keelson/api-keelson';
import type { ManagedCluster } from '@keelson/api-ocm';
import { isAvailable, mayBeOverlooked, type Selection } from '@keelson/rollout';
import type { Leaver, Presence } from './removal.ts';

/** A cluster that should have the bundle. */
export interface Member {
  readonly cluster: ManagedCluster;
  readonly row: ClusterStatus;
}

export interface Roster {
  readonly members: readonly Member[];
  readonly leavers: readonly Leaver[];
  /** Whether any cluster that has works is selected in so many words. */
  readonly anyStays: boolean;
}

export interface RosterInput {
  readonly selection: Selection;
  readonly byPlacement: boolean;
  readonly rows: readonly ClusterStatus[];
  /** The clusters that have works of the bundle, of whatever revision. */
  readonly holders: ReadonlySet<string>;
  readonly presenceOf: (cluster: string) => Presence;
}

export function presenceOf(cluster: ManagedCluster | undefined): Presence {
  if (!cluster) return 'Gone';
  if (cluster.metadata.deletionTimestamp) return 'Deleting';
  return isAvailable(cluster) ? 'Available' : 'Unavailable';
}

/** Sorts clusters into those that should have the bundle and those that should lose it. */
export function rosterOf(input: RosterInput): Roster {
  const { selection, holders } = input;
  const known = new Map(input.rows.map((row) => [row.name, row]));
  const rowOf = (name: string): ClusterStatus => known.get(name) ?? { name, state: 'Waiting' };

  const members = selection.targets.map(({ cluster, group, groupIndex }): Member => {
    const { deselectedAt, removalConfirmed, ...row } = rowOf(cluster.metadata.name);
    // A canary that is dropped for being offline must be remembered as a canary.
    if (!selection.settled) return { cluster, row };
    return { cluster, row: { ...row, group, groupIndex: groupIndex || undefined } };
  });
  const selected = new Set(members.map(({ row }) => row.name));

  const leavers: Leaver[] = [];
  for (const name of new Set([...known.keys(), ...holders])) {
    if (selected.has(name)) continue;
    const row = rowOf(name);
    const cluster = selection.allowed.get(name);
    if (cluster && mayBeOverlooked(row, cluster, input)) members.push({ cluster, row });
    else if (holders.has(name)) leavers.push({ row, presence: input.presenceOf(name) });
  }
  return { members, leavers, anyStays: [...holders].some((name) => selected.has(name)) };
}
