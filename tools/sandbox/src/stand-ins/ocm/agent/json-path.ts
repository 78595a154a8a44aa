import { jsonpath, type JSONValue } from 'json-p3';

const TEXT_OR_KEY = /"[^"]*"|'[^']*'|\.((?:\\.|[\w/-])+)/g;

/** Every value at a path in Kubernetes' JSONPath. A missing key gives none. */
export function valuesAt(root: unknown, path: string): unknown[] {
  return jsonpath.query(`$${standardized(path)}`, root as JSONValue).values();
}

/** Kubernetes' dialect is older than RFC 9535, and differs in these three ways. */
function standardized(path: string): string {
  if (/&&|\|\|/.test(path)) throw new Error(`a filter holds one comparison at most: ${path}`);
  // What lacks the key is not "unequal", but left out.
  const guarded = path.replace(/\((@[^\s!)]+)\s*!=/g, '($1 && $1 !=');
  // A key may hold a slash, a dash or an escaped dot.
  return guarded.replace(TEXT_OR_KEY, (text, key?: string) =>
    key === undefined ? text : `[${JSON.stringify(key.replaceAll('\\', ''))}]`,
  );
}
