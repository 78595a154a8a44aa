import type { Kind, NamespacedObject, Wire } from '@keelson/kube';
import type * as models from '@kubernetes/client-node';

/** A condition of a built-in kind, where only the type and the status are certain. */
export type WorkloadCondition = Wire<models.V1PodCondition>;
export type Container = Wire<models.V1Container>;
export type ContainerState = Wire<models.V1ContainerState>;
/** The image is optional, so that a cache can leave it out. */
export type ContainerStatus = Omit<Wire<models.V1ContainerStatus>, 'image' | 'imageID'> & {
  image?: string;
  imageID?: string;
};
export type PodSpec = Wire<models.V1PodSpec>;
export type PodStatus = Omit<
  Wire<models.V1PodStatus>,
  'containerStatuses' | 'initContainerStatuses'
> & {
  containerStatuses?: ContainerStatus[];
  initContainerStatuses?: ContainerStatus[];
};
export type PodTemplate = Wire<models.V1PodTemplateSpec> & { spec: PodSpec };

export interface Pod extends NamespacedObject {
  apiVersion: 'v1';
  kind: 'Pod';
  spec: PodSpec;
  status?: PodStatus;
}

export const Pod: Kind<Pod> = { apiVersion: 'v1', kind: 'Pod', plural: 'pods', namespaced: true };
