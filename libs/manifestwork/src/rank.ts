import { compareText } from './digest.ts';
import { groupKindOf, type ManifestId } from './identity.ts';

export const CRD = 'apiextensions.k8s.io/CustomResourceDefinition';

/** The order in which the agent applies the manifests of one work. Other kinds come last. */
const KINDS_BY_RANK: Record<string, string[]>[] = [
  {
    '': ['Namespace', 'PersistentVolume'],
    'apiextensions.k8s.io': ['CustomResourceDefinition'],
    policy: ['PodSecurityPolicy'],
    'scheduling.k8s.io': ['PriorityClass'],
    'storage.k8s.io': ['StorageClass'],
  },
  { 'rbac.authorization.k8s.io': ['ClusterRole', 'ClusterRoleBinding', 'Role', 'RoleBinding'] },
  {
    '': ['ServiceAccount', 'ResourceQuota', 'LimitRange'],
    'networking.k8s.io': ['NetworkPolicy'],
    policy: ['PodDisruptionBudget'],
  },
  { '': ['Secret', 'ConfigMap', 'PersistentVolumeClaim'] },
  { '': ['Service'] },
  {
    '': ['Pod', 'ReplicationController'],
    apps: ['DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'],
    autoscaling: ['HorizontalPodAutoscaler'],
    batch: ['CronJob', 'Job'],
  },
  {
    'admissionregistration.k8s.io': [
      'MutatingAdmissionPolicy',
      'MutatingAdmissionPolicyBinding',
      'MutatingWebhookConfiguration',
      'ValidatingAdmissionPolicy',
      'ValidatingAdmissionPolicyBinding',
      'ValidatingWebhookConfiguration',
    ],
    'apiregistration.k8s.io': ['APIService'],
  },
];

const RANKS = new Map<string, number>(
  KINDS_BY_RANK.flatMap((groups, rank) =>
    Object.entries(groups).flatMap(([group, kinds]) =>
      kinds.map((kind) => [`${group}/${kind}`, rank] as const),
    ),
  ),
);

export function rankOf(id: ManifestId): number {
  return RANKS.get(groupKindOf(id)) ?? KINDS_BY_RANK.length;
}

const WORKLOAD_RANK = 5;

/** Webhooks, aggregated APIs and custom resources, which a running workload may have to serve. */
export function followsWorkloads(id: ManifestId): boolean {
  return rankOf(id) > WORKLOAD_RANK;
}

/**
 * The ranks that are worth a wait between works: what objects live in, what workloads use, and the
 * rest. Each wait costs a round trip to the cluster.
 */
export const Tier = { foundation: 0, configuration: 1, dependant: 2 } as const;
const LAST_CONFIGURATION_RANK = 3;

export function tierOf(id: ManifestId): number {
  const rank = rankOf(id);
  if (rank === 0) return Tier.foundation;
  return rank <= LAST_CONFIGURATION_RANK ? Tier.configuration : Tier.dependant;
}

export function inApplyOrder<T extends { id: ManifestId }>(items: Iterable<T>): T[] {
  return Array.from(items, (item) => ({ item, rank: rankOf(item.id) }))
    .sort((a, b) => a.rank - b.rank || compareText(a.item.id, b.item.id))
    .map(({ item }) => item);
}
