import { groupOf, type Kind } from '../objects/object.ts';

interface Target {
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
  readonly subresource?: string | undefined;
}

export type Query = Record<string, string | number | boolean | undefined>;

/** The URL path of a collection, an object or a subresource. Names stay names. */
export function resourcePath(kind: Kind, target: Target, query: Query = {}): string {
  const { namespace, name, subresource } = target;
  let path = `${groupOf(kind.apiVersion) ? '/apis' : '/api'}/${kind.apiVersion}`;
  if (kind.namespaced && namespace) path += `/namespaces/${segment(namespace)}`;
  path += `/${kind.plural}`;
  if (name !== undefined) {
    if (kind.namespaced && !namespace) throw new Error(`${kind.kind} "${name}" needs a namespace`);
    path += `/${segment(name)}`;
  }
  if (subresource) path += `/${subresource}`;
  const parameters = Object.entries(query)
    .filter(([, value]) => value !== undefined && value !== '')
    .map(([key, value = '']) => `${key}=${encodeURIComponent(value)}`);
  return parameters.length > 0 ? `${path}?${parameters.join('&')}` : path;
}

/** False for text that the API server would read as more of the path, and so names no object. */
export function isPathSegment(name: string): boolean {
  return !/^\.{0,2}$|[/%]/.test(name);
}

function segment(name: string): string {
  if (!isPathSegment(name)) {
    throw new Error(`${JSON.stringify(name)} cannot name an object: leave out "/" and "%"`);
  }
  return encodeURIComponent(name);
}
