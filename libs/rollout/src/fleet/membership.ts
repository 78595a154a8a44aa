import type { ManagedCluster } from '@keelson/api-ocm';
import { isConditionTrue } from '@keelson/kube';
import type { Membership, Presence } from '../cluster/row/facts.ts';
import type { Row } from '../cluster/row/row.ts';
import type { Targets } from './targets.ts';

const OFFLINE_TAINTS = new Set([
  'cluster.open-cluster-management.io/unavailable',
  'cluster.open-cluster-management.io/unreachable',
]);

export function presenceOf(cluster: ManagedCluster | undefined): Presence {
  if (!cluster) return 'Gone';
  const { metadata, spec, status } = cluster;
  if (metadata.deletionTimestamp) return 'Deleting';
  // The taints count too: they outlast the condition, and a Placement goes by them.
  const isAvailable =
    isConditionTrue(status?.conditions, 'ManagedClusterConditionAvailable') &&
    !spec.taints?.some(({ key }) => OFFLINE_TAINTS.has(key));
  return isAvailable ? 'Available' : 'Unavailable';
}

/**
 * Whether a cluster should have the bundle, and in which group. A Placement leaves out offline
 * clusters and rewrites its decisions one at a time, so one that it drops may be a member still.
 */
export function membershipOf(
  targets: Targets,
  cluster: ManagedCluster,
  { row, hasWorks }: { readonly row: Row | undefined; readonly hasWorks: boolean },
): Membership | undefined {
  // A canary that is dropped for being offline must be remembered as a canary.
  const remembered = { group: row?.group, groupIndex: row?.groupIndex ?? 0 };
  const group = targets.select(cluster);
  if (group) return { selected: true, ...(targets.settled ? group : remembered) };

  const wasMember = row ? row.state !== 'Deselected' && row.state !== 'Removing' : hasWorks;
  const mayBeOverlooked = !targets.settled || presenceOf(cluster) !== 'Available';
  return targets.byPlacement && wasMember && mayBeOverlooked && targets.allows(cluster)
    ? { selected: false, ...remembered }
    : undefined;
}
