import type { BuiltIn, Kind, NamespacedObject } from '@keelson/kube';
import type { V1ConfigMap, V1Lease, V1Namespace, V1Secret } from '@kubernetes/client-node';

export type Namespace = BuiltIn<V1Namespace> & { apiVersion: 'v1'; kind: 'Namespace' };

export const Namespace: Kind<Namespace> = {
  apiVersion: 'v1',
  kind: 'Namespace',
  plural: 'namespaces',
  namespaced: false,
};

export type ConfigMap = BuiltIn<V1ConfigMap> &
  NamespacedObject & { apiVersion: 'v1'; kind: 'ConfigMap' };

export const ConfigMap: Kind<ConfigMap> = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  plural: 'configmaps',
  namespaced: true,
};

export type Secret = BuiltIn<V1Secret> & NamespacedObject & { apiVersion: 'v1'; kind: 'Secret' };

export const Secret: Kind<Secret> = {
  apiVersion: 'v1',
  kind: 'Secret',
  plural: 'secrets',
  namespaced: true,
};

export type Lease = BuiltIn<V1Lease> & NamespacedObject;

export const Lease: Kind<Lease> = {
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  plural: 'leases',
  namespaced: true,
};
