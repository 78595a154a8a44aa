import type {
  DeleteOption,
  ManifestConfig,
  ManifestWorkSpec,
  ResourceIdentifier,
} from '@keelson/api-ocm';
import { digest } from './digest.ts';
import { groupKindOf, guessPlural, parseId, type ManifestId } from './identity.ts';
import type { WorkSummary } from './summary.ts';

/** Whether a work leaves an object behind: as it stands, or under another `option`. */
export function orphans(work: WorkSummary, id: ManifestId, option = work.deleteOption): boolean {
  if (option?.propagationPolicy === 'Orphan') return true;
  const { group, namespace, name } = parseId(id);
  const { plurals, clusterScoped } = work.agent;
  // The agent matches exactly, but ignores the namespace in the manifest of a cluster-scoped object.
  const mayLackNamespace =
    !plurals[groupKindOf(id)] || clusterScoped.includes(groupKindOf(id)) || !work.agent.current;
  return rulesOf(option).some(
    (rule) =>
      rule.name === name &&
      (rule.group ?? '') === group &&
      (rule.namespace ? rule.namespace === namespace : !namespace || mayLackNamespace) &&
      mayBePluralOf(rule.resource, id, work),
  );
}

/** Only the agent knows a custom kind's plural. Until it has said, any but another kind's may be it. */
function mayBePluralOf(resource: string, id: ManifestId, work: WorkSummary): boolean {
  const pluralOf = (other: ManifestId): string =>
    work.agent.plurals[groupKindOf(other)] ?? guessPlural(groupKindOf(other));
  if (resource === pluralOf(id)) return true;
  const isCustom = parseId(id).group.includes('.');
  if (!isCustom || work.agent.plurals[groupKindOf(id)]) return false;
  return !work.manifests.some((other) => pluralOf(other.id) === resource);
}

/** The agent gives an object up only in an apply that succeeds. These may still be the work's. */
export function stillOwned(
  work: WorkSummary,
  ids: readonly ManifestId[],
  option?: DeleteOption,
): ManifestId[] {
  return ids.filter(
    (id) =>
      work.agent.manifests[id]?.leftAsItWas && (orphans(work, id) || orphans(work, id, option)),
  );
}

/** A work's spec, changed so that the agent leaves behind what `option` says of the `dropped` objects. */
export function lettingGo(
  work: WorkSummary,
  spec: ManifestWorkSpec,
  dropped: readonly ManifestId[],
  option: DeleteOption | undefined,
): ManifestWorkSpec {
  // CreateOnly sends no body for the cluster to refuse, and still updates the owners.
  const overrides = stillOwned(work, dropped, option).map((id): ManifestConfig => {
    const { group, name } = parseId(id);
    const resource = work.agent.plurals[groupKindOf(id)] ?? '';
    return {
      resourceIdentifier: { group, resource, namespace: '*', name },
      updateStrategy: { type: 'CreateOnly' },
    };
  });
  const configs = spec.manifestConfigs ?? [];
  const keyOf = ({ resourceIdentifier, updateStrategy }: ManifestConfig): string =>
    digest([keyOfRule(resourceIdentifier), updateStrategy?.type]);
  const present = new Set(configs.map(keyOf));
  const added = overrides.filter((config) => !present.has(keyOf(config)));
  return {
    ...spec,
    ...(added.length > 0 && { manifestConfigs: [...added, ...configs] }),
    deleteOption: orphanEither(work.deleteOption, option),
  };
}

/** An option that leaves behind whatever either of two does. */
function orphanEither(a: DeleteOption | undefined, b: DeleteOption | undefined): DeleteOption {
  if (a?.propagationPolicy === 'Orphan' || b?.propagationPolicy === 'Orphan') {
    return { propagationPolicy: 'Orphan' };
  }
  const rules = new Map([...rulesOf(a), ...rulesOf(b)].map((rule) => [keyOfRule(rule), rule]));
  return {
    propagationPolicy: 'SelectivelyOrphan',
    selectivelyOrphans: { orphaningRules: [...rules.values()] },
  };
}

function keyOfRule({ group, resource, namespace, name }: ResourceIdentifier): string {
  return [group, resource, namespace, name].join('/');
}

function rulesOf(option: DeleteOption | undefined): ResourceIdentifier[] {
  if (option?.propagationPolicy !== 'SelectivelyOrphan') return [];
  return option.selectivelyOrphans?.orphaningRules ?? [];
}
