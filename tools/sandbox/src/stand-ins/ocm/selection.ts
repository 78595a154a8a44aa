import {
  CLUSTER_SET_LABEL,
  type ManagedCluster,
  type ManagedClusterSet,
  type Placement,
  type Taint,
} from '@keelson/api-ocm';
import { type LabelSelector, matchesSelector } from '@keelson/kube';

export interface DecisionGroup {
  readonly name: string;
  readonly clusters: string[];
}

interface ClusterSelector {
  labelSelector?: LabelSelector;
  claimSelector?: LabelSelector;
  celSelector?: { celExpressions?: string[] };
}

/**
 * The clusters that a Placement chooses, in decision groups. Where it asks for fewer than fit, those
 * already chosen stay and the rest go by name: there are no scores or spread rules. No cluster
 * passes a CEL expression, since to ignore one would choose too many.
 */
export function decide(
  { spec }: Placement,
  boundSets: readonly ManagedClusterSet[],
  clusters: readonly ManagedCluster[],
  chosenBefore: ReadonlySet<string>,
): DecisionGroup[] {
  const { clusterSets = [], predicates = [], tolerations = [] } = spec;
  const sets = boundSets.filter(
    ({ metadata }) => clusterSets.length === 0 || clusterSets.includes(metadata.name),
  );
  const isOld = (cluster: ManagedCluster): boolean => chosenBefore.has(cluster.metadata.name);
  const repels = (cluster: ManagedCluster, taint: Taint): boolean =>
    (taint.effect === 'NoSelect' || (taint.effect === 'NoSelectIfNew' && !isOld(cluster))) &&
    !tolerations.some(
      ({ key, operator, value = '', effect, tolerationSeconds = Infinity }) =>
        Date.now() < Date.parse(taint.timeAdded ?? '1970') + tolerationSeconds * 1000 &&
        (!effect || effect === taint.effect) &&
        (!key || key === taint.key) &&
        (operator === 'Exists' || value === (taint.value ?? '')),
    );

  const chosen = clusters
    .filter((cluster) => !cluster.metadata.deletionTimestamp)
    .filter((cluster) => sets.some((set) => isMember(cluster, set)))
    .filter(
      (cluster) =>
        predicates.length === 0 ||
        predicates.some(({ requiredClusterSelector }) => fits(cluster, requiredClusterSelector)),
    )
    .filter((cluster) => !cluster.spec.taints?.some((taint) => repels(cluster, taint)))
    .sort((a, b) => Number(isOld(b)) - Number(isOld(a)) || byName(a, b))
    .slice(0, spec.numberOfClusters);
  return grouped(chosen.sort(byName), spec.decisionStrategy);
}

function grouped(
  chosen: ManagedCluster[],
  strategy: Placement['spec']['decisionStrategy'],
): DecisionGroup[] {
  const { decisionGroups = [], clustersPerDecisionGroup = '100%' } = strategy?.groupStrategy ?? {};
  const size = String(clustersPerDecisionGroup).endsWith('%')
    ? Math.ceil((parseInt(String(clustersPerDecisionGroup)) * chosen.length) / 100)
    : Number(clustersPerDecisionGroup);

  const left = new Set(chosen);
  const rest = { groupName: '', groupClusterSelector: {} };
  const groups = [...decisionGroups, rest].flatMap(({ groupName: name, groupClusterSelector }) => {
    const members = [...left].filter((one) => fits(one, groupClusterSelector) && left.delete(one));
    const names = members.map(({ metadata }) => metadata.name);
    return chunks(names, size).map((clusters) => ({ name, clusters }));
  });
  return groups.length > 0 ? groups : [{ name: '', clusters: [] }];
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  const step = Math.max(1, size);
  return Array.from({ length: Math.ceil(items.length / step) }, (_, index) =>
    items.slice(index * step, (index + 1) * step),
  );
}

function isMember({ metadata }: ManagedCluster, set: ManagedClusterSet): boolean {
  const { selectorType, labelSelector } = set.spec?.clusterSelector ?? {};
  return selectorType === 'LabelSelector'
    ? labelSelector !== undefined && matchesSelector(labelSelector, metadata.labels)
    : metadata.labels?.[CLUSTER_SET_LABEL] === set.metadata.name;
}

function fits(cluster: ManagedCluster, selector: ClusterSelector = {}): boolean {
  const claims = (cluster.status?.clusterClaims ?? []).map(
    ({ name, value }) => [name, value] as const,
  );
  return (
    !selector.celSelector?.celExpressions?.length &&
    matchesSelector(selector.labelSelector ?? {}, cluster.metadata.labels) &&
    matchesSelector(selector.claimSelector ?? {}, Object.fromEntries(claims))
  );
}

const byName = (a: ManagedCluster, b: ManagedCluster): number =>
  a.metadata.name < b.metadata.name ? -1 : 1;
