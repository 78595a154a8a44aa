import type { DeleteOption, ResourceIdentifier } from '@keelson/apis/ocm';
import { groupKindOf, parseId, type ManifestId } from './identity.ts';
import type { WorkSummary } from './summary.ts';

/** Whether a work leaves an object behind: as it stands, or under another `option`. */
export function orphans(work: WorkSummary, id: ManifestId, option = work.deleteOption): boolean {
  if (option?.propagationPolicy === 'Orphan') return true;
  const { group, namespace, name } = parseId(id);
  // Only the agent knows the plural for sure. Until it has said, any may be the right one.
  const plural = work.agent.plurals[groupKindOf(id)];
  return rulesOf(option).some(
    (rule) =>
      rule.name === name &&
      rule.resource === (plural ?? rule.resource) &&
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
