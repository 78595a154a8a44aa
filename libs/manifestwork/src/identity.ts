import { groupOf, type KubeObject } from '@keelson/kube';

/** `group/kind/namespace/name`. It has no version: a new `apiVersion` is still the same object. */
export type ManifestId = string;

export interface Identity {
  readonly group: string;
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

export function idOf({ apiVersion, kind, metadata }: KubeObject): ManifestId {
  return [groupOf(apiVersion), kind, metadata.namespace ?? '', metadata.name].join('/');
}

export function parseId(id: ManifestId): Identity {
  const [group = '', kind = '', namespace = '', ...name] = id.split('/');
  return { group, kind, namespace, name: name.join('/') };
}

/** `group/kind`, such as `apps/Deployment` or `/Secret`. */
export function groupKindOf(id: ManifestId): string {
  return id.slice(0, id.indexOf('/', id.indexOf('/') + 1));
}

/** For people: `Deployment shop/web`. */
export function describeId(id: ManifestId): string {
  const { kind, namespace, name } = parseId(id);
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

/** Right for every kind of Kubernetes' own, and for most others. */
export function guessPlural(groupKind: string): string {
  const singular = groupKind.slice(groupKind.indexOf('/') + 1).toLowerCase();
  if (singular === 'endpoints') return singular;
  if (/(s|x|ch|sh)$/.test(singular)) return `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}
