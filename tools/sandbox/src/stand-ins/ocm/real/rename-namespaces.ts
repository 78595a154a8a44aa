import type { ManifestWork, ResourceIdentifier } from '@keelson/api-ocm';

/** Renames, in place, each namespace of the managed cluster that a work, or a patch of one, names. */
export function renameNamespaces(
  { spec = {}, status }: Partial<ManifestWork>,
  rename: (namespace: string) => string,
): void {
  const move = (target: Partial<ResourceIdentifier> | undefined, isNamespace: boolean): void => {
    if (isNamespace && target?.name) target.name = rename(target.name);
    else if (target?.namespace) target.namespace = rename(target.namespace);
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
