import type {
  ConditionRule,
  DeleteOption,
  FeedbackRule,
  ManifestConfig,
  ResourceIdentifier,
  UpdateStrategy,
} from '@keelson/api-ocm';
import { CRD, groupKindOf, type ManifestId, parseId } from '@keelson/manifestwork';
import { HASH_ANNOTATION, isRun, type Entry } from '../release/entry.ts';
import { isKept } from '../release/keep.ts';
import type { Release } from '../release/release.ts';
import { configsFor } from '../release/user-configs.ts';

export type PluralOf = (id: ManifestId) => string;

/** Keeps our feedback values apart from those that a bundle's own configs ask for. */
export const FEEDBACK_PREFIX = 'keelson-';

const COMPLETE: ConditionRule = { condition: 'Complete', type: 'WellKnownConditions' };

/** The bundle's own entries that concern a work, which win, and then one default for each kind in it. */
export function manifestConfigsOf(
  entries: readonly Entry[],
  { manifestConfigs }: Release,
  pluralOf: PluralOf,
): ManifestConfig[] {
  const defaults = new Map<string, ManifestConfig>();
  const own = new Map<ManifestConfig, ManifestConfig>();
  for (const entry of entries) {
    const groupKind = groupKindOf(entry.id);
    const fallback = defaults.get(groupKind) ?? defaultConfigOf(entry, pluralOf(entry.id));
    defaults.set(groupKind, fallback);
    for (const config of configsFor(manifestConfigs, entry.id, pluralOf(entry.id))) {
      if (!own.has(config)) own.set(config, withOurRules(config, fallback));
    }
  }
  return [...manifestConfigs.flatMap((config) => own.get(config) ?? []), ...defaults.values()];
}

/**
 * Objects to keep are orphaned from their first apply, so that no later removal, and no deletion of
 * the work, can come before the rule.
 */
export function deleteOptionOf(
  entries: readonly Entry[],
  { deleteOption, kinds }: Release,
  pluralOf: PluralOf,
): DeleteOption | undefined {
  // A run is repeated by deleting its work, which has to take the object with it.
  const runs = entries.some(({ manifest }) => isRun(manifest));
  const chosen = runs ? undefined : deleteOption;
  const kept = entries.filter(({ manifest, hook }) => isKept(manifest) && !(runs && hook));
  if (kept.length === 0 || chosen?.propagationPolicy === 'Orphan') return chosen;
  const isSelective = chosen?.propagationPolicy === 'SelectivelyOrphan';
  const orphaningRules = [
    ...((isSelective ? chosen.selectivelyOrphans?.orphaningRules : undefined) ?? []),
    ...kept.flatMap(({ id }) =>
      orphaningRulesOf(id, pluralOf(id), kinds.isNamespaced(groupKindOf(id))),
    ),
  ];
  return { propagationPolicy: 'SelectivelyOrphan', selectivelyOrphans: { orphaningRules } };
}

function orphaningRulesOf(
  id: ManifestId,
  resource: string,
  namespaced: boolean | undefined,
): ResourceIdentifier[] {
  const { group, namespace, name } = parseId(id);
  // Rules match exactly, and an object of an unknown kind may turn out to have no namespace.
  const namespaces = namespaced === undefined ? [namespace, ''] : [namespaced ? namespace : ''];
  return [...new Set(namespaces)].map((each) => ({ group, resource, namespace: each, name }));
}

function defaultConfigOf({ id, manifest, health }: Entry, resource: string): ManifestConfig {
  return {
    resourceIdentifier: { group: parseId(id).group, resource, namespace: '*', name: '*' },
    updateStrategy: defaultStrategyOf(id),
    ...(health && { feedbackRules: [feedbackRuleOf(health.paths)] }),
    ...(isRun(manifest) && { conditionRules: [COMPLETE] }),
  };
}

/** Update is a PUT, which undoes what an HPA or a controller set. But the agent may not patch a CRD. */
function defaultStrategyOf(id: ManifestId): UpdateStrategy {
  if (groupKindOf(id) === CRD) return { type: 'Update' };
  return { type: 'ServerSideApply', serverSideApply: { force: true } };
}

function feedbackRuleOf(paths: Readonly<Record<string, string>>): FeedbackRule {
  const hash = `.metadata.annotations.${HASH_ANNOTATION.replaceAll('.', '\\.')}`;
  const jsonPaths = Object.entries({ hash, ...paths }).map(([name, path]) => ({
    name: FEEDBACK_PREFIX + name,
    path,
  }));
  return { type: 'JSONPaths', jsonPaths };
}

/** The agent takes the first entry that has rules, so a bundle's own would hide ours. */
function withOurRules(config: ManifestConfig, ours: ManifestConfig): ManifestConfig {
  const { feedbackRules = [], conditionRules = [] } = config;
  const lacksComplete = !conditionRules.some(({ condition }) => condition === COMPLETE.condition);
  return {
    ...config,
    ...(feedbackRules.length > 0 && {
      feedbackRules: [...feedbackRules, ...(ours.feedbackRules ?? [])],
    }),
    ...(conditionRules.length > 0 &&
      lacksComplete && { conditionRules: [...conditionRules, ...(ours.conditionRules ?? [])] }),
  };
}
