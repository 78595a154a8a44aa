import type { Manifest } from '@keelson/api-ocm';
import { CRD, groupKindOf, idOf } from '@keelson/manifestwork';
import { fieldAt, listIn } from './fields.ts';

/** On a manifest: `"false"` lets it be deleted, `"true"` keeps it. It wins over the other rules. */
export const KEEP_ANNOTATION = 'keelson.dev/keep';
/** On a manifest: `"true"` has it deleted and made again when an immutable field changes. */
export const REPLACE_ANNOTATION = 'keelson.dev/replace';

export const ARGO_OPTIONS = 'argocd.argoproj.io/sync-options';
export const FLUX_PRUNE = 'kustomize.toolkit.fluxcd.io/prune';
export const FLUX_FORCE = 'kustomize.toolkit.fluxcd.io/force';
const ARGO_KEEPS = ['prune=false', 'prune=confirm', 'delete=false', 'delete=confirm'];
export const HONOURED_ARGO_OPTIONS = [...ARGO_KEEPS, 'force=true', 'serversideapply=true'];

/** Deleting one of these deletes data that no manifest can bring back. */
const KEPT_KINDS = new Set(['/Namespace', '/PersistentVolume', '/PersistentVolumeClaim', CRD]);

/** For each kind, the fields of which the server needs one to create an object. */
const NEEDED_TO_CREATE = new Map([
  ['/Service', ['spec.ports', 'spec.externalName', 'spec.clusterIP']],
  ['apps/DaemonSet', ['spec.selector']],
  ['apps/Deployment', ['spec.selector']],
  ['apps/StatefulSet', ['spec.selector']],
  ['autoscaling/HorizontalPodAutoscaler', ['spec.scaleTargetRef']],
  ['batch/CronJob', ['spec.jobTemplate']],
  ['networking.k8s.io/IngressClass', ['spec.controller']],
  ['rbac.authorization.k8s.io/ClusterRoleBinding', ['roleRef']],
  ['rbac.authorization.k8s.io/RoleBinding', ['roleRef']],
  ['storage.k8s.io/StorageClass', ['provisioner']],
]);

/**
 * Whether an object stays on the cluster when it leaves the bundle, or the bundle leaves the cluster.
 * `adopted` says that it was there before the bundle.
 */
export function isKept(manifest: Manifest, adopted = false): boolean {
  const { annotations, labels } = manifest.metadata;
  const choice = annotations?.[KEEP_ANNOTATION];
  if (choice !== undefined) return choice !== 'false';
  return (
    adopted ||
    KEPT_KINDS.has(groupKindOf(idOf(manifest))) ||
    isPatch(manifest) ||
    listIn(annotations?.['helm.sh/resource-policy']).includes('keep') ||
    listIn(annotations?.[ARGO_OPTIONS]).some((option) => ARGO_KEEPS.includes(option)) ||
    listIn(annotations?.[FLUX_PRUNE] ?? labels?.[FLUX_PRUNE]).includes('disabled')
  );
}

export function isReplaceable({ metadata: { annotations, labels } }: Manifest): boolean {
  const choice = annotations?.[REPLACE_ANNOTATION];
  if (choice !== undefined) return choice === 'true';
  return (
    listIn(annotations?.[ARGO_OPTIONS]).includes('force=true') ||
    listIn(annotations?.[FLUX_FORCE] ?? labels?.[FLUX_FORCE]).includes('enabled')
  );
}

/** Such a manifest can only add to an object that someone else has made. */
function isPatch(manifest: Manifest): boolean {
  const groupKind = groupKindOf(idOf(manifest));
  if (groupKind === '/Node') return true;
  if (groupKind === '/ServiceAccount') return manifest.metadata.name === 'default';
  const needed = NEEDED_TO_CREATE.get(groupKind);
  return needed?.every((path) => !fieldAt(manifest, ...path.split('.'))) === true;
}
