import { ManifestError } from './error.ts';
import { countLines, type ManifestFile } from './decode.ts';
import { MAX_OBJECT_BYTES, objectTooLarge, tooDeep, tooManyManifests } from './limits.ts';
import {
  splitDocuments,
  splitJsonList,
  splitJsonStream,
  splitYamlList,
  type Piece,
} from './split.ts';
import { ParseFailure, parseYaml } from './yaml.ts';

export interface Parsed {
  readonly value: unknown;
  /** Such as `app.yaml, document 2, line 14`. */
  readonly origin: string;
}

/** Above this, a List is parsed item by item. */
const LONG_DOCUMENT = 128 * 1024;
/** Leaves room for the indentation that an object's JSON does not have. */
const MAX_PIECE_LENGTH = 6 * MAX_OBJECT_BYTES;
const MAX_VISIBLE = 2 * MAX_OBJECT_BYTES;
/** The first character that is neither white space nor in a comment. */
const CONTENT = /^[ \t]*[^\s#]/m;

/** Parses a file a little at a time. `undefined` stands for a piece that held nothing. */
export function* parseFile(
  { name, start }: ManifestFile,
  text: string,
): Generator<Parsed | undefined> {
  let number = (start?.document ?? 1) - 1;
  let isFirst = true;
  const where = (line: number): string => `${name}, document ${number}, line ${line}`;
  for (const document of splitDocuments({ text, line: start?.line ?? 1 })) {
    const isEmpty = !CONTENT.test(document.text);
    // What precedes the first `---` is a document only if it holds something.
    if (!isEmpty || !isFirst) number++;
    isFirst = false;
    if (isEmpty) {
      yield undefined;
      continue;
    }
    const stream = located(document, where, () => splitJsonStream(document));
    for (const [index, piece] of (stream ?? [document]).entries()) {
      if (index > 0) number++;
      yield* parseDocument(piece, stream ? 'json' : 'yaml', where);
    }
  }
}

type Where = (line: number) => string;

function* parseDocument(document: Piece, format: 'json' | 'yaml', where: Where): Generator<Parsed> {
  const parse = (piece: Piece): unknown =>
    located(piece, where, () => parsePiece(piece.text, format));
  const split = format === 'json' ? splitJsonList : splitYamlList;
  const list =
    document.text.length > LONG_DOCUMENT && !sharesAnchors(document.text, format)
      ? located(document, where, () => split(document))
      : undefined;
  const envelope = list && parse(list.envelope);
  if (!list || !isList(envelope) || [envelope.items ?? []].flat().length > 0) {
    yield { value: parse(document), origin: where(firstLineOf(document)) };
    return;
  }
  for (const item of list.items) {
    const items = [parse(item) ?? []].flat();
    yield { value: { ...envelope, items }, origin: where(firstLineOf(item)) };
  }
}

function parsePiece(text: string, format: 'json' | 'yaml'): unknown {
  if (isTooLong(text)) throw new ParseFailure('size');
  if (format === 'yaml') return parseYaml(text);
  try {
    return JSON.parse(text);
  } catch {
    // kubectl too takes YAML that merely looks like JSON, and this parser's errors have a line.
    return parseYaml(text);
  }
}

/** Spares the parser text that cannot be one object, with room for comments and escapes. */
function isTooLong(text: string): boolean {
  if (text.length <= MAX_VISIBLE) return false;
  if (text.length > MAX_PIECE_LENGTH) return true;
  let visible = 0;
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) > 0x20) visible++;
  return visible > MAX_VISIBLE;
}

/** Items that refer to one another have to be parsed together. */
function sharesAnchors(text: string, format: 'json' | 'yaml'): boolean {
  if (format === 'json' || isTooLong(text)) return false;
  const anchors = new Set(Array.from(text.matchAll(/[\s[{,]&([\w-]+)/g), ([, name]) => name));
  for (const [, name] of text.matchAll(/[\s[{,]\*([\w-]+)/g)) if (anchors.has(name)) return true;
  return false;
}

export function isList(
  value: unknown,
): value is { apiVersion?: unknown; kind: string; items?: unknown } {
  if (typeof value !== 'object' || value === null || !('kind' in value)) return false;
  return (
    typeof value.kind === 'string' &&
    value.kind.endsWith('List') &&
    ('items' in value || value.kind === 'List')
  );
}

function firstLineOf({ text, line }: Piece): number {
  return line + countLines(text, 0, text.search(CONTENT));
}

function located<T>(piece: Piece, where: Where, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof ParseFailure)) throw error;
    if (error.kind === 'size') throw objectTooLarge(where(firstLineOf(piece)));
    if (error.kind === 'count') throw tooManyManifests(where(firstLineOf(piece)));
    const origin = where(piece.line + error.line);
    if (error.kind === 'depth') throw tooDeep(origin);
    throw new ManifestError('InvalidManifest', `${origin}: ${error.message}`);
  }
}
