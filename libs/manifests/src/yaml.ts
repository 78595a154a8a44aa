import { FAILSAFE_SCHEMA, loadAll, Type, YAMLException, type State } from 'js-yaml';
import { countLines } from './decode.ts';
import { MAX_DEPTH, MAX_OBJECT_BYTES } from './limits.ts';
import { IMPLICIT_SCALARS, TAGGED_SCALARS } from './scalars.ts';

/** Text that cannot be parsed. `line` counts from 0 within that text. */
export class ParseFailure extends Error {
  readonly kind: 'syntax' | 'size' | 'depth' | 'count';
  readonly line: number;

  constructor(kind: ParseFailure['kind'], line = 0, message = '') {
    super(message);
    this.kind = kind;
    this.line = line;
  }
}

// In kubectl a `<<` overrides the keys above it, and in js-yaml it does not. So each one is read as
// a key of its own, with a character that no file may hold, and is merged when its mapping ends.
const MERGE_KEY = '\0<<';
let mergeKeys = 0;

const schema = FAILSAFE_SCHEMA.extend({
  implicit: [
    ...IMPLICIT_SCALARS,
    new Type('!merge', {
      kind: 'scalar',
      resolve: (text) => text === '<<',
      construct: () => `${MERGE_KEY}${mergeKeys++}`,
    }),
  ],
  explicit: TAGGED_SCALARS,
});

/** Each value takes two bytes or more as JSON, so more than this cannot be within the size limit. */
const MAX_VALUES = MAX_OBJECT_BYTES / 2;
/** Room for the levels that a List adds. The exact limit is checked on each object. */
const MAX_PARSER_DEPTH = MAX_DEPTH + 10;

/** Parses one document, with the meaning that kubectl gives it. */
export function parseYaml(text: string): unknown {
  const mergeKeysBefore = mergeKeys;
  let values = 0;
  let previous: unknown;
  const listener = (event: string, state: State): void => {
    const result: unknown = state.result;
    if (event !== 'close') return;
    values++;
    if (mergeKeys > mergeKeysBefore && state.kind && isCollection(result) && result !== previous) {
      values += resolveMerges(result, state.line);
      previous = result;
    }
    if (values > MAX_VALUES) throw new ParseFailure('size');
  };
  const options = { schema, listener, json: true, maxDepth: MAX_PARSER_DEPTH };
  let documents: unknown[];
  try {
    documents = loadAll(text, null, options).filter((document) => document !== null);
  } catch (error) {
    throw error instanceof YAMLException ? failureOf(error) : error;
  }
  if (documents.length > 1) {
    const line = countLines(text, 0, text.indexOf('\n...') + 1);
    throw new ParseFailure(
      'syntax',
      line,
      'more follows the end of the document: put --- before it',
    );
  }
  return documents[0] ?? null;
}

/** Returns how many fields it copied. */
function resolveMerges(collection: Record<string, unknown>, line: number): number {
  const fields = Object.entries(collection);
  if (!fields.some(([key, value]) => isMergeKey(key) || isMergeKey(value))) return 0;
  let copied = 0;
  for (const [key, value] of fields) {
    if (!isMergeKey(key)) {
      define(collection, key, isMergeKey(value) ? '<<' : value);
      continue;
    }
    Reflect.deleteProperty(collection, key);
    // Of several mappings, the first wins.
    for (const source of [value].flat().reverse()) {
      if (!isCollection(source) || Array.isArray(source)) {
        throw new ParseFailure('syntax', line, '<< takes a mapping, or a list of mappings');
      }
      for (const [name, field] of Object.entries(source)) {
        if (++copied > MAX_VALUES) throw new ParseFailure('size');
        define(collection, name, field);
      }
    }
  }
  return copied;
}

/** Unlike an assignment, this takes `__proto__` for a name like any other. */
function define(target: object, key: string, value: unknown): void {
  Object.defineProperty(target, key, {
    value,
    writable: true,
    enumerable: true,
    configurable: true,
  });
}

function isMergeKey(value: unknown): boolean {
  return typeof value === 'string' && value.startsWith(MERGE_KEY);
}

function isCollection(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** The parser's own message quotes the text, and an unquoted password reads as an alias or a tag. */
function failureOf({ reason, mark: { line } }: YAMLException): ParseFailure {
  if (reason.startsWith('nesting exceeded')) return new ParseFailure('depth', line);
  if (reason.startsWith('unidentified alias')) {
    return new ParseFailure(
      'syntax',
      line,
      'an alias has no anchor: quote a value that starts with *',
    );
  }
  const standard = /^unknown tag !<tag:yaml\.org,2002:(binary|omap|pairs|set|timestamp)>/.exec(
    reason,
  );
  if (standard) {
    return new ParseFailure(
      'syntax',
      line,
      `the tag !!${standard[1] ?? ''} is not supported: write the plain value`,
    );
  }
  if (/\btag\b/.test(reason)) {
    return new ParseFailure(
      'syntax',
      line,
      'a tag is unknown or misused: quote a value that starts with !',
    );
  }
  return new ParseFailure('syntax', line, `not valid YAML or JSON: ${reason}`);
}
