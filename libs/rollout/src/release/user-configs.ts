import type { ManifestConfig, UpdateStrategy } from '@keelson/api-ocm';
import { type ManifestId, parseId } from '@keelson/manifestwork';

/** The entries that the agent would match with an object, in order. For each setting the first wins. */
export function configsFor(
  configs: readonly ManifestConfig[],
  id: ManifestId,
  plural: string,
): ManifestConfig[] {
  if (configs.length === 0) return [];
  const { group, namespace, name } = parseId(id);
  return configs.filter(
    ({ resourceIdentifier: target }) =>
      (target.group ?? '') === group &&
      target.resource === plural &&
      matches(target.name, name) &&
      // An object of an unknown kind may be cluster-scoped, whatever namespace it was given.
      (!target.namespace || matches(target.namespace, namespace)),
  );
}

/** The update strategy that these entries give an object, if any does. */
export function chosenStrategyOf(
  configs: readonly ManifestConfig[],
  id: ManifestId,
  plural: string,
): UpdateStrategy['type'] {
  const config = configsFor(configs, id, plural).find(({ updateStrategy }) => updateStrategy);
  return config && (config.updateStrategy?.type ?? 'Update');
}

/** `*` stands for any text. */
function matches(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  let position = text.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const found = position < 0 ? -1 : text.indexOf(part, position);
    position = found < 0 ? -1 : found + part.length;
  }
  return position >= 0 && text.slice(position).endsWith(last);
}
