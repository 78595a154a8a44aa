import type { Manifest } from '@keelson/api-ocm';
import { CRD, groupKindOf, idOf } from '@keelson/manifestwork';

/** On a manifest: `"false"` lets it be deleted, `"true"` keeps it. It wins over the other rules. */
export const KEEP_ANNOTATION = 'keelson.dev/keep';

/** Deleting one of these deletes data that no manifest can bring back. */
const KEPT_KINDS = new Set(['/Namespace', '/PersistentVolumeClaim', CRD]);

/** Whether an object stays on the cluster when it leaves the bundle, or the bundle leaves the cluster. */
export function isKept(manifest: Manifest): boolean {
  const { annotations } = manifest.metadata;
  const choice = annotations?.[KEEP_ANNOTATION];
  if (choice !== undefined) return choice !== 'false';
  if (annotations?.['helm.sh/resource-policy']?.trim().toLowerCase() === 'keep') return true;
  return KEPT_KINDS.has(groupKindOf(idOf(manifest)));
}
