import type { Manifest } from '@keelson/api-ocm';
import { CRD, groupKindOf, guessPlural, idOf } from '@keelson/manifestwork';
import * as z from 'zod';
import { fieldAt, listAt } from './fields.ts';

/** Kubernetes' own API groups, each with its cluster-scoped kinds. Their other kinds are namespaced. */
const CLUSTER_SCOPED = new Map(
  Object.entries<string[]>({
    '': ['ComponentStatus', 'Namespace', 'Node', 'PersistentVolume'],
    'admissionregistration.k8s.io': [
      'MutatingAdmissionPolicy',
      'MutatingAdmissionPolicyBinding',
      'MutatingWebhookConfiguration',
      'ValidatingAdmissionPolicy',
      'ValidatingAdmissionPolicyBinding',
      'ValidatingWebhookConfiguration',
    ],
    'apiextensions.k8s.io': ['CustomResourceDefinition'],
    'apiregistration.k8s.io': ['APIService'],
    apps: [],
    autoscaling: [],
    batch: [],
    'certificates.k8s.io': ['CertificateSigningRequest', 'ClusterTrustBundle'],
    'coordination.k8s.io': [],
    'discovery.k8s.io': [],
    'events.k8s.io': [],
    'flowcontrol.apiserver.k8s.io': ['FlowSchema', 'PriorityLevelConfiguration'],
    'networking.k8s.io': ['IngressClass', 'IPAddress', 'ServiceCIDR'],
    'node.k8s.io': ['RuntimeClass'],
    policy: ['PodSecurityPolicy'],
    'rbac.authorization.k8s.io': ['ClusterRole', 'ClusterRoleBinding'],
    'resource.k8s.io': ['DeviceClass', 'DeviceTaintRule', 'ResourceSlice'],
    'scheduling.k8s.io': ['PriorityClass'],
    'storage.k8s.io': [
      'CSIDriver',
      'CSINode',
      'StorageClass',
      'VolumeAttachment',
      'VolumeAttributesClass',
    ],
  }),
);

const definitionSchema = z.object({
  group: z.string(),
  scope: z.string(),
  names: z.object({ kind: z.string(), plural: z.string() }),
  versions: z.unknown().optional(),
});

/** What can be known of a `group/kind` on the hub: Kubernetes' own kinds, and the bundle's CRDs. */
export interface Kinds {
  isBuiltIn(groupKind: string): boolean;
  /** A CRD in the bundle defines it. */
  isDefined(groupKind: string): boolean;
  /** The OpenAPI schema that such a CRD gives this version. */
  schemaOf(groupKind: string, apiVersion: string): unknown;
  /** `undefined` for a kind that is defined elsewhere. */
  isNamespaced(groupKind: string): boolean | undefined;
  /** `reported` is what the agent found. Until it has looked, an unknown kind's plural is a guess. */
  pluralOf(groupKind: string, reported?: string): string;
}

export function kindsOf(manifests: readonly Manifest[]): Kinds {
  const defined = new Map(
    manifests
      .filter((manifest) => groupKindOf(idOf(manifest)) === CRD)
      .flatMap(({ spec }) => definitionSchema.safeParse(spec).data ?? [])
      .map((spec) => [`${spec.group}/${spec.names.kind}`, spec]),
  );
  return {
    isBuiltIn: (groupKind) => CLUSTER_SCOPED.has(groupKind.slice(0, groupKind.indexOf('/'))),
    isDefined: (groupKind) => defined.has(groupKind),
    schemaOf(groupKind, apiVersion) {
      const version = listAt(defined.get(groupKind), 'versions').find(
        (each) => fieldAt(each, 'name') === apiVersion.split('/')[1],
      );
      return fieldAt(version, 'schema', 'openAPIV3Schema');
    },
    isNamespaced(groupKind) {
      const [group = '', kind = ''] = groupKind.split('/');
      const scope = defined.get(groupKind)?.scope;
      if (scope) return scope === 'Namespaced';
      const clusterScoped = CLUSTER_SCOPED.get(group);
      return clusterScoped && !clusterScoped.includes(kind);
    },
    pluralOf: (groupKind, reported) =>
      defined.get(groupKind)?.names.plural ?? reported ?? guessPlural(groupKind),
  };
}
