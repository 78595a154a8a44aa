import type { Kind, LabelSelector, NamespacedObject, StatusCondition } from '@keelson/kube';

/** Labels on a PlacementDecision. */
export const PLACEMENT_LABEL = 'cluster.open-cluster-management.io/placement';
export const DECISION_GROUP_INDEX_LABEL = 'cluster.open-cluster-management.io/decision-group-index';
export const DECISION_GROUP_NAME_LABEL = 'cluster.open-cluster-management.io/decision-group-name';

interface ClusterSelector {
  labelSelector?: LabelSelector;
}

export interface Placement extends NamespacedObject {
  apiVersion: 'cluster.open-cluster-management.io/v1beta1';
  kind: 'Placement';
  spec: {
    clusterSets?: string[];
    numberOfClusters?: number;
    predicates?: { requiredClusterSelector?: ClusterSelector }[];
    tolerations?: {
      key?: string;
      operator?: 'Equal' | 'Exists';
      value?: string;
      effect?: string;
      tolerationSeconds?: number;
    }[];
    decisionStrategy?: {
      groupStrategy?: {
        decisionGroups?: { groupName: string; groupClusterSelector: ClusterSelector }[];
        clustersPerDecisionGroup?: number | string;
      };
    };
  };
  status?: {
    numberOfSelectedClusters?: number;
    decisionGroups?: {
      decisionGroupIndex?: number;
      decisionGroupName?: string;
      decisions?: string[];
      clusterCount?: number;
    }[];
    conditions?: StatusCondition[];
  };
}

export const Placement: Kind<Placement> = {
  apiVersion: 'cluster.open-cluster-management.io/v1beta1',
  kind: 'Placement',
  plural: 'placements',
  namespaced: true,
};

/** Up to 100 of the clusters that a Placement chose. */
export interface PlacementDecision extends NamespacedObject {
  apiVersion: 'cluster.open-cluster-management.io/v1beta1';
  kind: 'PlacementDecision';
  status?: { decisions?: { clusterName: string; reason: string }[] };
}

export const PlacementDecision: Kind<PlacementDecision> = {
  apiVersion: 'cluster.open-cluster-management.io/v1beta1',
  kind: 'PlacementDecision',
  plural: 'placementdecisions',
  namespaced: true,
};
