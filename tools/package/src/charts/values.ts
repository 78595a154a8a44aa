import { load } from 'js-yaml';

/** One setting of a chart: a key of values.yaml, and what the comment above it says. */
export interface Setting {
  readonly path: readonly string[];
  readonly description: string;
  readonly default: unknown;
  /** From a `# @schema {...}` line. It is laid over the schema that the default implies. */
  readonly refinement: Record<string, unknown>;
}

const KEY = /^( *)([\w.-]+):(?: |$)/;
const REFINEMENT = '@schema ';

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * The settings in a values.yaml, in order. A mapping with commented keys is a group of settings;
 * any other commented key is one setting, however deep its default goes.
 */
export function settingsOf(text: string): Setting[] {
  const comments = commentsByPath(text);
  const commented = [...comments.keys()];

  const visit = (value: unknown, path: string[]): Setting[] => {
    const name = path.join('.');
    const isGroup = path.length === 0 || commented.some((key) => key.startsWith(`${name}.`));
    if (isGroup && isMapping(value)) {
      return Object.entries(value).flatMap(([key, child]) => visit(child, [...path, key]));
    }
    const lines = comments.get(name) ?? [];
    const description = lines.filter((line) => !line.startsWith(REFINEMENT)).join(' ');
    if (!description) throw new Error(`The value ${name} has no comment. Write one above it.`);
    const refinement = lines.find((line) => line.startsWith(REFINEMENT));
    return [{ path, description, default: value, refinement: parseRefinement(name, refinement) }];
  };
  return visit(load(text) ?? {}, []);
}

function parseRefinement(name: string, line: string | undefined): Record<string, unknown> {
  try {
    return JSON.parse(line?.slice(REFINEMENT.length) ?? '{}') as Record<string, unknown>;
  } catch (cause) {
    throw new Error(`The @schema line of ${name} is not JSON on one line.`, { cause });
  }
}

function commentsByPath(text: string): Map<string, string[]> {
  const comments = new Map<string, string[]>();
  let parents: { indent: number; key: string }[] = [];
  let pending: string[] = [];
  for (const line of text.trimStart().split(/\r?\n/)) {
    if (line.trimStart().startsWith('#')) {
      pending.push(line.replace(/^\s*#\s?(-- )?/, '').trim());
      continue;
    }
    const [, spaces, key] = KEY.exec(line) ?? [];
    if (spaces !== undefined && key !== undefined) {
      const indent = spaces.length;
      parents = [...parents.filter((parent) => parent.indent < indent), { indent, key }];
      if (pending.length > 0) comments.set(parents.map((parent) => parent.key).join('.'), pending);
    }
    pending = [];
  }
  return comments;
}

const MARKER =
  '# ---- Copied from keelson-lib/shared-values.yaml by `npm run generate`. Edit it there. ----';

/** A chart's own values, then each top-level block of the shared ones that it does not set itself. */
export function withSharedValues(chartValues: string, sharedValues: string): string {
  const own = (chartValues.split(MARKER)[0] ?? '').trim();
  const ownKeys = Object.keys(load(own) ?? {});
  const shared = sharedValues
    .trim()
    .split(/\n\n(?=\S)/)
    .filter((block) => !ownKeys.some((key) => new RegExp(`^${key}:`, 'm').test(block)));
  return `${[own, MARKER, ...shared].filter(Boolean).join('\n\n')}\n`;
}
