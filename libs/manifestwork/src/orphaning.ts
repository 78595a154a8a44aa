import type { DeleteOption, ResourceIdentifier } from '@keelson/apis/ocm';
import { parseId, type ManifestId } from './identity.ts';

/**
 * Whether the agent leaves an object behind. A rule names a plural and an id a kind, so two kinds of
 * one group that share a name are not told apart.
 */
export function orphans(option: DeleteOption | undefined, id: ManifestId): boolean {
  if (option?.propagationPolicy === 'Orphan') return true;
  const { group, namespace, name } = parseId(id);
  return rulesOf(option).some(
    (rule) =>
      rule.name === name &&
      (rule.group ?? '') === group &&
      (!rule.namespace || rule.namespace === namespace),
  );
}

/** An option that leaves behind whatever either of two does. */
export function orphanEither(
  a: DeleteOption | undefined,
  b: DeleteOption | undefined,
): DeleteOption {
  if (a?.propagationPolicy === 'Orphan' || b?.propagationPolicy === 'Orphan') {
    return { propagationPolicy: 'Orphan' };
  }
  return {
    propagationPolicy: 'SelectivelyOrphan',
    selectivelyOrphans: { orphaningRules: [...rulesOf(a), ...rulesOf(b)] },
  };
}

function rulesOf(option: DeleteOption | undefined): ResourceIdentifier[] {
  if (option?.propagationPolicy !== 'SelectivelyOrphan') return [];
  return option.selectivelyOrphans?.orphaningRules ?? [];
}
