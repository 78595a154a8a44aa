// The part of Kubernetes' JSONPath that status feedback uses: `.key` (with `\.` for a dot), `[0]`,
// `[*]` and `[?(@.key=="text")]`. Anything else is an error.
const STEP =
  /^(?:\.((?:\\.|[^.[\]\s\\,$@{}])+)|\[(\d+|\*)\]|\[\?\(@((?:\.\w+)+)\s*([=!]=)\s*["']([^"']*)["']\)\])/;

/** Every value at the path. A missing key gives none. */
export function valuesAt(root: unknown, path: string): unknown[] {
  if (path === '') return [root];
  const match = STEP.exec(path);
  if (!match) throw new Error(`failed to parse json path at "${path}"`);
  const [step, key, index, tested = '', operator, expected] = match;

  const passes = (item: unknown): boolean =>
    valuesAt(item, tested).some((value) => (value === expected) === (operator === '=='));
  const items: unknown[] = Array.isArray(root) ? root : [];
  let found: unknown[];
  if (key !== undefined) found = fieldOf(root, key.replaceAll('\\', ''));
  else if (index === undefined) found = items.filter(passes);
  else found = items.filter((_, position) => index === '*' || position === Number(index));
  return found.flatMap((value) => valuesAt(value, path.slice(step.length)));
}

function fieldOf(value: unknown, key: string): unknown[] {
  if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return [];
  return [(value as Record<string, unknown>)[key]];
}
