import type { ClusterStatus, WorkBundleSpec } from '@keelson/api-keelson';
import {
  CLUSTER_SET_LABEL,
  DECISION_GROUP_INDEX_LABEL,
  DECISION_GROUP_NAME_LABEL,
  type ManagedCluster,
  type ManagedClusterSet,
  type ManagedClusterSetBinding,
  type Placement,
  type PlacementDecision,
} from '@keelson/api-ocm';
import { findCondition, isConditionTrue, matchesSelector } from '@keelson/kube';

/** What the hub knows. The bindings, Placement and decisions are from the bundle's namespace. */
export interface Inventory {
  readonly clusters: readonly ManagedCluster[];
  readonly sets: readonly ManagedClusterSet[];
  readonly bindings: readonly ManagedClusterSetBinding[];
  readonly placement?: Placement | undefined;
  readonly decisions?: readonly PlacementDecision[];
}

export interface Target {
  readonly cluster: ManagedCluster;
  readonly group?: string | undefined;
  readonly groupIndex: number;
}

export interface Selection {
  /** In name order. */
  readonly targets: readonly Target[];
  /** The clusters that this namespace may send works to, by name, selected or not. */
  readonly allowed: ReadonlyMap<string, ManagedCluster>;
  /** False while a Placement's decisions disagree with its status, so that they may mislead. */
  readonly settled: boolean;
}

/** The targets cannot be known, which is not the same as there being none. */
export class TargetError extends Error {
  override readonly name = 'TargetError';
  readonly reason: 'PlacementNotFound' | 'PlacementMisconfigured';

  constructor(reason: TargetError['reason'], message: string) {
    super(message);
    this.reason = reason;
  }
}

const OFFLINE_TAINTS = new Set([
  'cluster.open-cluster-management.io/unavailable',
  'cluster.open-cluster-management.io/unreachable',
]);

/** The taints count too: they outlast the condition, and a Placement goes by them. */
export function isAvailable({ spec, status }: ManagedCluster): boolean {
  return (
    isConditionTrue(status?.conditions, 'ManagedClusterConditionAvailable') &&
    !spec.taints?.some(({ key }) => OFFLINE_TAINTS.has(key))
  );
}

/** Never selects a cluster that is being deleted, or one outside the sets bound to the namespace. */
export function selectTargets(
  { placementRef, clusterSelector }: WorkBundleSpec['targets'],
  inventory: Inventory,
): Selection {
  const allowed = allowedClusters(inventory);
  const byName = [...allowed.values()].sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  if (!placementRef) {
    const targets = byName
      .filter(
        ({ metadata }) => clusterSelector && matchesSelector(clusterSelector, metadata.labels),
      )
      .map((cluster) => ({ cluster, groupIndex: 0 }));
    return { targets, allowed, settled: true };
  }

  const { status } = usablePlacement(placementRef.name, inventory.placement);
  const groups = groupsByCluster(inventory.decisions ?? []);
  const targets = byName.flatMap((cluster) => {
    const group = groups.get(cluster.metadata.name);
    return group ? [{ cluster, ...group }] : [];
  });
  return { targets, allowed, settled: agrees(status, [...groups.values()]) };
}

/** A decision's labels, its clusters and the Placement's status are three separate writes. */
function agrees(status: Placement['status'], decided: readonly Omit<Target, 'cluster'>[]): boolean {
  const counts = new Map<string, number>();
  for (const { groupIndex, group = '' } of decided) {
    const key = `${groupIndex}/${group}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return (
    status?.numberOfSelectedClusters === decided.length &&
    (status.decisionGroups ?? []).every(
      ({ decisionGroupIndex = 0, decisionGroupName = '', clusterCount = 0 }) =>
        (counts.get(`${decisionGroupIndex}/${decisionGroupName}`) ?? 0) === clusterCount,
    )
  );
}

/**
 * Whether a cluster that had the bundle stays a target though it is not selected.
 * A Placement leaves out offline clusters, and rewrites its decisions one at a time.
 */
export function mayBeOverlooked(
  { state }: ClusterStatus,
  cluster: ManagedCluster,
  { byPlacement, selection }: { byPlacement: boolean; selection: Selection },
): boolean {
  if (!byPlacement || state === 'Deselected' || state === 'Removing') return false;
  return !selection.settled || !isAvailable(cluster);
}

function allowedClusters({ clusters, sets, bindings }: Inventory): Map<string, ManagedCluster> {
  const boundNames = new Set(
    bindings
      .filter(({ metadata, spec }) => metadata.name === spec.clusterSet)
      .map(({ metadata }) => metadata.name),
  );
  const bound = sets.filter(({ metadata }) => boundNames.has(metadata.name));
  return new Map(
    clusters
      .filter((cluster) => !cluster.metadata.deletionTimestamp)
      .filter((cluster) => bound.some((set) => isMember(cluster, set)))
      .map((cluster) => [cluster.metadata.name, cluster]),
  );
}

function isMember({ metadata: { labels } }: ManagedCluster, set: ManagedClusterSet): boolean {
  const { selectorType, labelSelector } = set.spec?.clusterSelector ?? {};
  if (selectorType !== 'LabelSelector') return labels?.[CLUSTER_SET_LABEL] === set.metadata.name;
  return labelSelector !== undefined && matchesSelector(labelSelector, labels);
}

function usablePlacement(name: string, placement: Placement | undefined): Placement {
  if (!placement) {
    throw new TargetError(
      'PlacementNotFound',
      `Placement ${name} does not exist in the bundle's namespace: create it, or correct spec.targets.placementRef`,
    );
  }
  const misconfigured = findCondition(placement.status?.conditions, 'PlacementMisconfigured');
  if (misconfigured?.status === 'True') {
    throw new TargetError(
      'PlacementMisconfigured',
      `Placement ${name} is misconfigured: ${misconfigured.message}`,
    );
  }
  return placement;
}

function groupsByCluster(
  decisions: readonly PlacementDecision[],
): Map<string, Omit<Target, 'cluster'>> {
  const groups = new Map<string, Omit<Target, 'cluster'>>();
  for (const { metadata, status } of decisions) {
    const groupIndex = Number(metadata.labels?.[DECISION_GROUP_INDEX_LABEL]) || 0;
    const group = metadata.labels?.[DECISION_GROUP_NAME_LABEL];
    for (const { clusterName } of status?.decisions ?? []) {
      // A cluster that changes group is in two decisions for a moment.
      const earlier = (groups.get(clusterName)?.groupIndex ?? Infinity) <= groupIndex;
      if (clusterName && !earlier) groups.set(clusterName, { groupIndex, ...(group && { group }) });
    }
  }
  return groups;
}
