import type { WorkBundleSpec } from '@keelson/api-keelson';
import type { ManagedCluster, Manifest } from '@keelson/api-ocm';
import { ManifestError } from '@keelson/manifests';

export type Declared = NonNullable<WorkBundleSpec['substitute']>;
export type Values = ReadonlyMap<string, string>;

const NAME = /^[A-Za-z_]\w*$/;
const REFERENCE = /\$\{(\w+)\}/g;

export function checkDeclared(declared: Declared): void {
  const bad = Object.keys(declared).find((name) => !NAME.test(name));
  if (bad === undefined) return;
  throw new ManifestError(
    'InvalidSpec',
    `substitute.${bad} is not a usable name: use letters, digits and _, and do not start with a digit`,
  );
}

/** Each use of a declared name in a manifest's string values. */
export function referencesIn(manifest: Manifest, declared: Declared): string[] {
  const names: string[] = [];
  if (Object.keys(declared).length === 0) return names;
  mapStrings(manifest, (text) => {
    for (const [, name = ''] of text.matchAll(REFERENCE)) {
      if (Object.hasOwn(declared, name)) names.push(name);
    }
    return text;
  });
  return names;
}

/** One pass over string values: keys stay, and a value that holds `${NAME}` is not expanded again. */
export function substitute(manifest: Manifest, values: Values): unknown {
  return mapStrings(manifest, (text) =>
    text.replace(REFERENCE, (whole, name: string) => values.get(name) ?? whole),
  );
}

export function valuesFor(cluster: ManagedCluster, declared: Declared): Values {
  const values = new Map<string, string>();
  const missing: string[] = [];
  for (const [name, source] of Object.entries(declared)) {
    const { value, from } = lookUp(cluster, source);
    if (value === undefined) missing.push(`${from} for \${${name}}`);
    else values.set(name, value);
  }
  if (missing.length === 0) return values;
  throw new ManifestError(
    'MissingValue',
    `ManagedCluster ${cluster.metadata.name} needs ${missing.join(', and ')}`,
  );
}

function lookUp(
  { metadata, status }: ManagedCluster,
  { fromLabel, fromAnnotation, fromClaim }: Declared[string],
): { value: string | undefined; from: string } {
  const valueAt = (map: Record<string, string> | undefined, key: string): string | undefined =>
    map && Object.hasOwn(map, key) ? map[key] : undefined;
  if (fromLabel)
    return { value: valueAt(metadata.labels, fromLabel), from: `the label ${fromLabel}` };
  if (fromAnnotation) {
    const value = valueAt(metadata.annotations, fromAnnotation);
    return { value, from: `the annotation ${fromAnnotation}` };
  }
  if (fromClaim) {
    const claim = status?.clusterClaims?.find(({ name }) => name === fromClaim);
    return { value: claim?.value, from: `the claim ${fromClaim}` };
  }
  return { value: metadata.name, from: 'a name' };
}

/** Shares every part that does not change. */
function mapStrings(value: unknown, map: (text: string) => string): unknown {
  if (typeof value === 'string') return map(value);
  if (typeof value !== 'object' || value === null) return value;
  const before = Object.values(value) as unknown[];
  const after = before.map((field) => mapStrings(field, map));
  if (after.every((field, index) => field === before[index])) return value;
  if (Array.isArray(value)) return after;
  return Object.fromEntries(Object.keys(value).map((key, index) => [key, after[index]]));
}
