import {
  CLUSTER_SET_LABEL,
  ManagedCluster,
  ManagedClusterSet,
  ManagedClusterSetBinding,
  type Taint,
} from '@keelson/api-ocm';
import {
  findCondition,
  patchObject,
  setCondition,
  type StatusCondition,
  timestamp,
  updateStatus,
} from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';

const AVAILABLE = 'ManagedClusterConditionAvailable';
const TAINT_FOR = {
  True: undefined,
  False: 'cluster.open-cluster-management.io/unavailable',
  Unknown: 'cluster.open-cluster-management.io/unreachable',
};

export interface Membership {
  readonly labels?: Record<string, string>;
  readonly annotations?: Record<string, string>;
  readonly claims?: Record<string, string>;
  /** Default `default`. */
  readonly clusterSet?: string;
}

/** A stand-in for OCM's registration controller: it taints silent clusters and binds sets. */
export async function startRegistration(hub: SandboxCluster): Promise<void> {
  await hub.react('registration', ManagedCluster, (cluster) =>
    patchObject(hub.client, ManagedCluster, cluster, ({ spec, status }) => {
      const key = TAINT_FOR[findCondition(status?.conditions, AVAILABLE)?.status ?? 'Unknown'];
      const taints = (spec.taints ?? []).filter(
        (taint) => taint.key === key || !Object.values(TAINT_FOR).includes(taint.key),
      );
      if (key && !taints.some((taint) => taint.key === key)) {
        taints.push({ key, effect: 'NoSelect', timeAdded: timestamp() } satisfies Taint);
      }
      spec.taints = taints.length > 0 ? taints : undefined;
    }),
  );

  const bindings = await hub.react('registration', ManagedClusterSetBinding, async (binding) => {
    const exists = await hub.get(ManagedClusterSet, { name: binding.spec.clusterSet });
    await updateStatus(hub.client, ManagedClusterSetBinding, binding, (draft) => {
      const conditions = setCondition(draft.status?.conditions, {
        type: 'Bound',
        status: exists ? 'True' : 'False',
        reason: exists ? 'ClusterSetBound' : 'ClusterSetNotFound',
        message: '',
      });
      draft.status = { conditions };
    });
  });
  const rebind = (): void => bindings.wake();
  await hub.react('registration', ManagedClusterSet, rebind, { onDelete: rebind });
}

export async function register(
  hub: SandboxCluster,
  name: string,
  { labels, annotations, claims = {}, clusterSet = 'default' }: Membership,
): Promise<void> {
  await hub.ensureNamespace(name);
  await hub.apply({
    apiVersion: ManagedCluster.apiVersion,
    kind: ManagedCluster.kind,
    metadata: { name, annotations, labels: { name, [CLUSTER_SET_LABEL]: clusterSet, ...labels } },
    spec: { hubAcceptsClient: true },
  });
  const clusterClaims = Object.entries(claims).map(([claim, value]) => ({ name: claim, value }));
  await hub.patchStatus(ManagedCluster, { name }, { clusterClaims });
  await reportAvailability(hub, name, 'True');
}

/** Resolves once the taints agree. */
export async function reportAvailability(
  hub: SandboxCluster,
  name: string,
  status: 'True' | 'Unknown',
): Promise<void> {
  const reason = status === 'True' ? 'ManagedClusterAvailable' : 'ManagedClusterLeaseUpdateStopped';
  const wanted: Pick<StatusCondition, 'type' | 'status' | 'reason'>[] = [
    { type: 'HubAcceptedManagedCluster', status: 'True', reason: 'HubClusterAdminAccepted' },
    { type: 'ManagedClusterJoined', status: 'True', reason: 'ManagedClusterJoined' },
    { type: AVAILABLE, status, reason },
  ];
  let conditions = (await hub.get(ManagedCluster, { name }))?.status?.conditions;
  for (const each of wanted) conditions = setCondition(conditions, { ...each, message: '' });
  await hub.patchStatus(ManagedCluster, { name }, { conditions });
  await hub.waitFor(ManagedCluster, { name }, ({ spec: { taints = [] } }) => {
    return taints.some(({ key }) => key === TAINT_FOR.Unknown) === (status === 'Unknown');
  });
}

export async function bindSet(hub: SandboxCluster, namespace: string, name: string): Promise<void> {
  const { apiVersion } = ManagedClusterSet;
  if (!(await hub.get(ManagedClusterSet, { name }))) {
    await hub.apply({ apiVersion, kind: ManagedClusterSet.kind, metadata: { name } });
  }
  const { metadata } = await hub.apply({
    apiVersion,
    kind: ManagedClusterSetBinding.kind,
    metadata: { namespace, name },
    spec: { clusterSet: name },
  });
  await hub.waitForCondition(ManagedClusterSetBinding, metadata, { type: 'Bound' });
}
