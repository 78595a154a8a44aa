import { type Manifest, type ManifestConfig, ManifestWork } from '@keelson/api-ocm';
import {
  idOf,
  type ManifestId,
  ownedMetadata,
  parseId,
  type WorkSummary,
} from '@keelson/manifestwork';

/** Fetches a work whole from the API server, for the few steps that need the bodies in it. */
export type ReadWork = (name: string) => Promise<ManifestWork | undefined>;

export function manifestsOf(work: ManifestWork | undefined): Manifest[] {
  return work?.spec.workload?.manifests ?? [];
}

export function holds(work: WorkSummary, id: ManifestId): boolean {
  return work.manifests.some((manifest) => manifest.id === id);
}

export function workOf(
  metadata: ManifestWork['metadata'],
  spec: ManifestWork['spec'],
): ManifestWork {
  return { apiVersion: ManifestWork.apiVersion, kind: ManifestWork.kind, metadata, spec };
}

/** A work as it stands, but for these changes. The builder would bring all of it to the new revision. */
export function amended(
  work: ManifestWork,
  manifests: Manifest[],
  manifestConfigs = work.spec.manifestConfigs,
): ManifestWork {
  const spec = { ...work.spec, workload: { manifests }, manifestConfigs };
  return workOf(ownedMetadata(work.metadata), spec);
}

/** A work's manifests, with each of `bodies` in the place of the same object. */
export function replacing(work: ManifestWork, bodies: readonly Manifest[]): Manifest[] {
  const byId = new Map(bodies.map((body) => [idOf(body), body]));
  return manifestsOf(work).map((manifest) => byId.get(idOf(manifest)) ?? manifest);
}

/** Names exactly one object. If its kind may be cluster-scoped, that takes two identifiers. */
export function identifiersOf(
  id: ManifestId,
  resource: string,
  namespaced?: boolean,
): ManifestConfig['resourceIdentifier'][] {
  const { group, namespace, name } = parseId(id);
  const namespaces = namespaced === undefined ? [namespace, ''] : [namespaced ? namespace : ''];
  return [...new Set(namespaces)].map((each) => ({ group, resource, namespace: each, name }));
}
