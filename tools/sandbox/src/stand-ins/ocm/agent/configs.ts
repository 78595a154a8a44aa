import type { ManifestConfig, ManifestWorkSpec, ResourceIdentifier } from '@keelson/api-ocm';

type Target = Partial<ResourceIdentifier>;
type Setting = 'updateStrategy' | 'feedbackRules' | 'conditionRules';

/** Without the version: that is how the agent tells objects apart. */
export function identityOf({
  group = '',
  resource = '',
  namespace = '',
  name = '',
}: Target): string {
  return [group, resource, namespace, name].join('/');
}

function configsFor({ manifestConfigs = [] }: ManifestWorkSpec, target: Target): ManifestConfig[] {
  return manifestConfigs.filter(
    ({ resourceIdentifier: wanted }) =>
      (wanted.group ?? '') === (target.group ?? '') &&
      wanted.resource === target.resource &&
      matches(wanted.namespace, target.namespace) &&
      matches(wanted.name, target.name),
  );
}

/** The first matching entry that has the setting wins. */
export function settingFor<S extends Setting>(
  spec: ManifestWorkSpec,
  target: Target,
  setting: S,
): ManifestConfig[S] | undefined {
  return configsFor(spec, target)
    .map((config) => config[setting])
    .find((value) => value !== undefined && !(Array.isArray(value) && value.length === 0));
}

/** Here the last matching entry wins, even if it only has the default. */
export function isWatched(spec: ManifestWorkSpec, target: Target): boolean {
  return configsFor(spec, target).at(-1)?.feedbackScrapeType === 'Watch';
}

/** Orphaning rules take no wildcards. */
export function isOrphaned({ deleteOption }: ManifestWorkSpec, target: Target): boolean {
  if (deleteOption?.propagationPolicy === 'Orphan') return true;
  if (deleteOption?.propagationPolicy !== 'SelectivelyOrphan') return false;
  const rules = deleteOption.selectivelyOrphans?.orphaningRules ?? [];
  return rules.some((rule) => identityOf(rule) === identityOf(target));
}

function matches(pattern = '', text = ''): boolean {
  if (!pattern.includes('*')) return pattern === text;
  const source = pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*');
  return new RegExp(`^${source}$`).test(text);
}
