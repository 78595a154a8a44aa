import { isMap, isNode, parseDocument, type YAMLMap } from 'yaml';

/** One setting of a chart: a key of values.yaml, and what the comment above it says. */
export interface Setting {
  readonly path: readonly string[];
  readonly description: string;
  readonly default: unknown;
  /** From a `# @schema {...}` line. It is laid over the schema that the default implies. */
  readonly refinement: Record<string, unknown>;
}

const REFINEMENT = '@schema ';

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * The settings in a values.yaml, in order. A mapping with commented keys is a group of settings;
 * any other commented key is one setting, however deep its default goes.
 */
export function settingsOf(text: string): Setting[] {
  const document = parseDocument(text);
  const visit = (group: YAMLMap, parents: string[]): Setting[] =>
    group.items.flatMap(({ key, value }, index) => {
      const path = [...parents, String(key)];
      if (isMap(value) && hasComments(value)) return visit(value, path);
      const name = path.join('.');
      const lines = commentAbove(group, index);
      const description = lines.filter((line) => !line.startsWith(REFINEMENT)).join(' ');
      if (!description) throw new Error(`The value ${name} has no comment. Write one above it.`);
      const refinement = lines.find((line) => line.startsWith(REFINEMENT));
      const given: unknown = isNode(value) ? value.toJS(document) : null;
      return { path, description, default: given, refinement: parseRefinement(name, refinement) };
    });
  return isMap(document.contents) ? visit(document.contents, []) : [];
}

/** The parser hangs the comment above a nested mapping's first key on the mapping itself. */
function commentAbove(group: YAMLMap, index: number): string[] {
  const key = group.items[index]?.key;
  const comment = (isNode(key) ? key.commentBefore : null) ?? (index === 0 && group.commentBefore);
  return comment ? comment.split('\n').map((line) => line.trim()) : [];
}

function hasComments(group: YAMLMap): boolean {
  return group.items.some(
    ({ value }, index) =>
      commentAbove(group, index).length > 0 || (isMap(value) && hasComments(value)),
  );
}

function parseRefinement(name: string, line: string | undefined): Record<string, unknown> {
  try {
    return JSON.parse(line?.slice(REFINEMENT.length) ?? '{}') as Record<string, unknown>;
  } catch (cause) {
    throw new Error(`The @schema line of ${name} is not JSON on one line.`, { cause });
  }
}

const MARKER =
  '# ---- Copied from keelson-lib/shared-values.yaml by `npm run generate`. Edit it there. ----';

/** A chart's own values, then each top-level block of the shared ones that it does not set itself. */
export function withSharedValues(chartValues: string, sharedValues: string): string {
  const own = (chartValues.split(MARKER)[0] ?? '').trim();
  const ownValues = parseDocument(own);
  const shared = sharedValues
    .trim()
    .split(/\n\n(?=\S)/)
    .filter((block) => !ownValues.has(/^([\w-]+):/m.exec(block)?.[1]));
  return `${[own, MARKER, ...shared].filter(Boolean).join('\n\n')}\n`;
}
