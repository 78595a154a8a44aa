export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path in a manifest, whose content nothing has checked. */
export function fieldAt(root: unknown, ...path: string[]): unknown {
  return path.reduce((value, key) => (isFields(value) ? value[key] : undefined), root);
}

/** The items of the list at a path, or none. */
export function listAt(root: unknown, ...path: string[]): unknown[] {
  const value = fieldAt(root, ...path);
  return Array.isArray(value) ? value : [];
}

/** A copy with the value at a path replaced, or with `undefined` removed. */
export function withField<T extends object>(root: T, path: readonly string[], value: unknown): T {
  if (fieldAt(root, ...path) === value) return root;
  const [key = '', ...rest] = path;
  const { [key]: inner, ...others } = root as Fields;
  const next = rest.length === 0 ? value : withField(isFields(inner) ? inner : {}, rest, value);
  return (next === undefined ? others : { ...root, [key]: next }) as T;
}

/** Reads a list in an annotation as Helm does: in any case, and with any spacing. */
export function listIn(annotation: string | undefined): string[] {
  return annotation?.split(',').map((item) => item.trim().toLowerCase()) ?? [];
}
