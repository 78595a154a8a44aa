import { countLines } from './decode.ts';
import { MAX_MANIFESTS } from './limits.ts';
import { ParseFailure } from './yaml.ts';

/** Part of a file. */
export interface Piece {
  readonly text: string;
  /** The line of the file that it starts on, from 1. */
  readonly line: number;
}

/** A List, cut up so that no single parse is long. */
export interface SplitList {
  /** The List without its items. */
  readonly envelope: Piece;
  readonly items: Iterable<Piece>;
}

type Range = readonly [start: number, end: number];

function* piecesOf({ text, line }: Piece, ranges: Iterable<Range>): Generator<Piece> {
  let counted = 0;
  for (const [start, end] of ranges) {
    line += countLines(text, counted, start);
    counted = start;
    yield { text: text.slice(start, end), line };
  }
}

/** Cuts at each `---` line, as kubectl does before it parses. */
export function splitDocuments(file: Piece): Iterable<Piece> {
  const { text } = file;
  function* ranges(): Generator<Range> {
    let start = 0;
    for (const { index, 0: marker } of text.matchAll(/(?<![^\n])---(?![^\s#])/g)) {
      yield [start, index];
      start = index + marker.length;
    }
    yield [start, text.length];
  }
  return piecesOf(file, ranges());
}

/** JSON objects that follow one another with nothing between, as `jq` prints them. */
export function splitJsonStream(piece: Piece): Piece[] | undefined {
  const ranges = jsonObjects(piece.text, 0);
  const rest = piece.text.slice(ranges.at(-1)?.[1]);
  return ranges.length > 0 && rest.trim() === '' ? [...piecesOf(piece, ranges)] : undefined;
}

export function splitJsonList(piece: Piece): SplitList | undefined {
  const { text, line } = piece;
  const start = topLevelItems(text);
  if (start === undefined) return undefined;
  const ranges = jsonObjects(text, start);
  const envelope = text.slice(0, start) + text.slice(ranges.at(-1)?.[1] ?? start);
  return { envelope: { text: envelope, line }, items: piecesOf(piece, ranges) };
}

/** Each item is returned as a sequence of one. */
export function splitYamlList(piece: Piece): SplitList | undefined {
  const { text, line } = piece;
  const key = /^items:[ \t]*(?:#.*)?\n/m.exec(text);
  if (!key) return undefined;
  const start = key.index + key[0].length;
  const length = text.slice(start).search(/^[^\s#-]/m);
  const end = length < 0 ? text.length : start + length;
  const body = text.slice(start, end);
  const [, indent = '', dash] = /^( *)([^\s#])/m.exec(body) ?? [];
  if (dash !== '-') return undefined;
  function* ranges(): Generator<Range> {
    let from = start;
    for (const { index } of body.matchAll(new RegExp(`^${indent}-\\s`, 'gm'))) {
      if (start + index > from) yield [from, start + index];
      from = start + index;
    }
    yield [from, end];
  }
  const envelope = text.slice(0, start) + text.slice(end);
  return { envelope: { text: envelope, line }, items: piecesOf(piece, ranges()) };
}

/** One more than a bundle may hold: enough to be refused. */
const MAX_OBJECTS = MAX_MANIFESTS + 1;

/** The objects that follow `from`, with only white space and commas between them. */
function jsonObjects(text: string, from: number): Range[] {
  const ranges: Range[] = [];
  const opening = /[\s,]*\{/y;
  opening.lastIndex = from;
  while (opening.test(text)) {
    const start = opening.lastIndex - 1;
    const end = scanJson(text, start, (_, depth) => depth === 0);
    if (end === undefined) break;
    if (ranges.push([start, end]) === MAX_OBJECTS) throw new ParseFailure('count');
    opening.lastIndex = end;
  }
  return ranges;
}

function topLevelItems(text: string): number | undefined {
  const key = /"items"\s*:\s*\[$/;
  return scanJson(
    text,
    0,
    (index, depth) =>
      depth === 2 &&
      text[index] === '[' &&
      key.test(text.slice(Math.max(0, index - 40), index + 1)),
  );
}

/** Finds the first bracket outside strings that `stop` accepts, and returns the position after it. */
function scanJson(
  text: string,
  from: number,
  stop: (index: number, depthAfter: number) => boolean,
): number | undefined {
  let depth = 0;
  let inString = false;
  for (let index = from; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += Number(character === '\\');
    else if (character === '{' || character === '[') {
      if (stop(index, ++depth)) return index + 1;
    } else if ((character === '}' || character === ']') && stop(index, --depth)) return index + 1;
  }
  return undefined;
}
