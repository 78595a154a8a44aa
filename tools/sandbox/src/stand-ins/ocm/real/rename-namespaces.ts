import type { ManifestWork, ResourceIdentifier } from '@keelson/api-ocm';

/** Renames, in place, each namespace of the managed cluster that a work, or a patch of one, names. */
export function renameNamespaces(
  { spec = {}, status }: Partial<ManifestWork>,
  rename: (namespace: string) => string,
): void {
  const move = (target: Partial<ResourceIdentifier> | undefined, isNamespace: boolean): void => {
    const field = isNamespace ? 'name' : 'namespace';
    const name = target?.[field];
    // A lone wildcard must go on matching objects that have no namespace.
    if (name && name !== '*') target[field] = rename(name);
  };
  for (const { kind, metadata } of spec.workload?.manifests ?? []) {
    move(metadata, kind === 'Namespace');
  }
  const identifiers = [
    ...(spec.manifestConfigs ?? []).map(({ resourceIdentifier }) => resourceIdentifier),
    ...(spec.deleteOption?.selectivelyOrphans?.orphaningRules ?? []),
    ...(status?.resourceStatus?.manifests ?? []).map(({ resourceMeta }) => resourceMeta),
  ];
  for (const identifier of identifiers) move(identifier, identifier.resource === 'namespaces');
  move(spec.executor?.subject.serviceAccount, false);
}
