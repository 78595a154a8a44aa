import type { Manifest } from '@keelson/api-ocm';
import { CRD, groupKindOf, idOf } from '@keelson/manifestwork';
import * as z from 'zod';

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
});

/** What can be known of a `group/kind` on the hub: Kubernetes' own kinds, and the bundle's CRDs. */
export interface Kinds {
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

function guessPlural(groupKind: string): string {
  const singular = groupKind.slice(groupKind.indexOf('/') + 1).toLowerCase();
  if (singular === 'endpoints') return singular;
  if (/(s|x|ch|sh)$/.test(singular)) return `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}
