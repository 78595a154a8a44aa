import type {
  Kind,
  KubeObject,
  LabelSelector,
  NamespacedObject,
  StatusCondition,
} from '@keelson/kube';

/** On a ManagedCluster: the set that it belongs to. */
export const CLUSTER_SET_LABEL = 'cluster.open-cluster-management.io/clusterset';

export interface Taint {
  key: string;
  value?: string;
  effect: 'NoSelect' | 'PreferNoSelect' | 'NoSelectIfNew';
  timeAdded?: string;
}

export interface ManagedCluster extends KubeObject {
  apiVersion: 'cluster.open-cluster-management.io/v1';
  kind: 'ManagedCluster';
  spec: { hubAcceptsClient?: boolean; taints?: Taint[] };
  status?: { conditions?: StatusCondition[]; clusterClaims?: { name: string; value: string }[] };
}

export const ManagedCluster: Kind<ManagedCluster> = {
  apiVersion: 'cluster.open-cluster-management.io/v1',
  kind: 'ManagedCluster',
  plural: 'managedclusters',
  namespaced: false,
};

export interface ManagedClusterSet extends KubeObject {
  apiVersion: 'cluster.open-cluster-management.io/v1beta2';
  kind: 'ManagedClusterSet';
  spec?: {
    clusterSelector?: {
      selectorType?: 'ExclusiveClusterSetLabel' | 'LabelSelector';
      labelSelector?: LabelSelector;
    };
  };
}

export const ManagedClusterSet: Kind<ManagedClusterSet> = {
  apiVersion: 'cluster.open-cluster-management.io/v1beta2',
  kind: 'ManagedClusterSet',
  plural: 'managedclustersets',
  namespaced: false,
};

/** Makes a set usable from the binding's namespace. Its name equals `spec.clusterSet`. */
export interface ManagedClusterSetBinding extends NamespacedObject {
  apiVersion: 'cluster.open-cluster-management.io/v1beta2';
  kind: 'ManagedClusterSetBinding';
  spec: { clusterSet: string };
  status?: { conditions?: StatusCondition[] };
}

export const ManagedClusterSetBinding: Kind<ManagedClusterSetBinding> = {
  apiVersion: 'cluster.open-cluster-management.io/v1beta2',
  kind: 'ManagedClusterSetBinding',
  plural: 'managedclustersetbindings',
  namespaced: true,
};
