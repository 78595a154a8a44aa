import type { Kind, LabelSelector, NamespacedObject, Wire } from '@keelson/kube';
import type * as models from '@kubernetes/client-node';
import type { PodTemplate } from './pod.ts';

/** What the API server insists on, and the client's models leave open. */
interface Selecting {
  selector: LabelSelector;
  template: PodTemplate;
}

export interface Deployment extends NamespacedObject {
  apiVersion: 'apps/v1';
  kind: 'Deployment';
  spec: Omit<Wire<models.V1DeploymentSpec>, 'selector'> & Selecting;
  status?: Wire<models.V1DeploymentStatus>;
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
  spec: Omit<Wire<models.V1StatefulSetSpec>, 'selector'> & Selecting;
  status?: Partial<Wire<models.V1StatefulSetStatus>>;
}

export const StatefulSet: Kind<StatefulSet> = {
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  plural: 'statefulsets',
  namespaced: true,
};

export interface DaemonSet extends NamespacedObject {
  apiVersion: 'apps/v1';
  kind: 'DaemonSet';
  spec: Omit<Wire<models.V1DaemonSetSpec>, 'selector'> & Selecting;
  status?: Partial<Wire<models.V1DaemonSetStatus>>;
}

export const DaemonSet: Kind<DaemonSet> = {
  apiVersion: 'apps/v1',
  kind: 'DaemonSet',
  plural: 'daemonsets',
  namespaced: true,
};

export interface Job extends NamespacedObject {
  apiVersion: 'batch/v1';
  kind: 'Job';
  spec: Wire<models.V1JobSpec> & { template: PodTemplate };
  status?: Wire<models.V1JobStatus>;
}

export const Job: Kind<Job> = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  plural: 'jobs',
  namespaced: true,
};
