import type { Manifest } from '@keelson/api-ocm';
import { loadRelease } from '../index.ts';
import type { ReleaseSpec } from './release.ts';

const API_VERSIONS: Record<string, string> = {
  ClusterRole: 'rbac.authorization.k8s.io/v1',
  CustomResourceDefinition: 'apiextensions.k8s.io/v1',
  DaemonSet: 'apps/v1',
  Deployment: 'apps/v1',
  Job: 'batch/v1',
  StatefulSet: 'apps/v1',
  Cactus: 'example.com/v1',
};

export function object(
  kind: string,
  name: string,
  rest: object = {},
  annotations?: Record<string, string>,
): Manifest {
  return { apiVersion: API_VERSIONS[kind] ?? 'v1', kind, metadata: { name, annotations }, ...rest };
}

export function hook(name: string, events: string, weight = 0, kind = 'Job'): Manifest {
  return object(kind, name, {}, { 'helm.sh/hook': events, 'helm.sh/hook-weight': String(weight) });
}

export function release(manifests: Manifest[], spec: ReleaseSpec = {}) {
  const inline = JSON.parse(JSON.stringify(manifests));
  return loadRelease({ manifests: inline, defaultNamespace: 'shop', ...spec }, () => undefined);
}
