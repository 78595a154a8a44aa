import type { Kind, LabelSelector, NamespacedObject } from '@keelson/kube';
import type { PodTemplate, WorkloadCondition } from './pod.ts';

/** The API server leaves out counts that are zero. */
interface ReplicaCounts {
  observedGeneration?: number;
  replicas?: number;
  updatedReplicas?: number;
  readyReplicas?: number;
  availableReplicas?: number;
}

export interface Deployment extends NamespacedObject {
  apiVersion: 'apps/v1';
  kind: 'Deployment';
  spec: { replicas?: number; paused?: boolean; selector: LabelSelector; template: PodTemplate };
  status?: ReplicaCounts & { conditions?: WorkloadCondition[] };
}

export const Deployment: Kind<Deployment> = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  plural: 'deployments',
  namespaced: true,
};

export interface StatefulSet extends NamespacedObject {
  apiVersion: 'apps/v1';
  kind: 'StatefulSet';
  spec: {
    replicas?: number;
    selector: LabelSelector;
    template: PodTemplate;
    updateStrategy?: {
      type?: 'RollingUpdate' | 'OnDelete';
      rollingUpdate?: { partition?: number };
    };
  };
  status?: ReplicaCounts & { currentRevision?: string; updateRevision?: string };
}

export const StatefulSet: Kind<StatefulSet> = {
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  plural: 'statefulsets',
  namespaced: true,
};

export interface Job extends NamespacedObject {
  apiVersion: 'batch/v1';
  kind: 'Job';
  spec: { suspend?: boolean; template: PodTemplate };
  status?: { conditions?: WorkloadCondition[] };
}

export const Job: Kind<Job> = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  plural: 'jobs',
  namespaced: true,
};
