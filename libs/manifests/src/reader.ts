import type { Manifest } from '@keelson/api-ocm';
import { ManifestError } from './error.ts';
import { checkManifest } from './check.ts';
import { decodeText, unpack, type ManifestFile } from './decode.ts';
import { isList, parseFile } from './documents.ts';
import {
  bundleTooLarge,
  MAX_BUNDLE_BYTES,
  MAX_DEPTH,
  MAX_MANIFESTS,
  tooDeep,
  tooManyManifests,
} from './limits.ts';
import { measure } from './measure.ts';
import { Pacer } from './pacer.ts';

export interface LocatedManifest {
  readonly manifest: Manifest;
  /** Such as `app.yaml, document 2, line 14`. */
  readonly origin: string;
}

/**
 * Reads what `kubectl apply` reads, with the same meaning. The limits hold for all that one reader
 * is given, so use one for each bundle. It shares the event loop, and throws `ManifestError`.
 */
export class ManifestReader {
  readonly #pacer: Pacer;
  #textBytes = 0;
  #objectBytes = 0;
  #count = 0;

  constructor({ signal }: { signal?: AbortSignal | undefined } = {}) {
    this.#pacer = new Pacer(signal);
  }

  async readFile(file: ManifestFile): Promise<LocatedManifest[]> {
    const bytes = await unpack(file, MAX_BUNDLE_BYTES - this.#textBytes);
    this.#textBytes += bytes.length;
    const found: LocatedManifest[] = [];
    const text = await decodeText(file.name, bytes, this.#pacer);
    for (const parsed of parseFile(file, text)) {
      await this.#pacer.pause();
      if (parsed) found.push(...(await this.readValue(parsed.value, parsed.origin)));
    }
    return found;
  }

  /** For an object, or a List, that is already parsed. */
  async readValue(value: unknown, origin: string): Promise<LocatedManifest[]> {
    const found: LocatedManifest[] = [];
    for (const [object, where] of objectsIn(value, origin, 0)) {
      if (++this.#count > MAX_MANIFESTS) throw tooManyManifests(where);
      this.#objectBytes += measure(object, where);
      if (this.#objectBytes > MAX_BUNDLE_BYTES) throw bundleTooLarge(where);
      if (!isList(object)) found.push({ manifest: checkManifest(object, where), origin: where });
      await this.#pacer.pause();
    }
    return found;
  }
}

function* objectsIn(value: unknown, origin: string, depth: number): Generator<[unknown, string]> {
  if (value === null && depth === 0) return;
  if (!isList(value)) {
    yield [value, origin];
    return;
  }
  if (depth >= MAX_DEPTH) throw tooDeep(origin);
  const items = value.items ?? [];
  if (!Array.isArray(items)) {
    throw new ManifestError('InvalidManifest', `${origin}: the items of a List must be a list`);
  }
  // Aliases can nest Lists without end, so an empty one counts against the limits too.
  if (depth > 0 && items.length === 0) yield [value, origin];
  // The items of a list from the API server, such as a PodList, do not say what they are.
  const implied =
    value.kind === 'List'
      ? {}
      : { apiVersion: value.apiVersion, kind: value.kind.slice(0, -'List'.length) };
  for (const [index, item] of (items as unknown[]).entries()) {
    const isMapping = typeof item === 'object' && item !== null && !Array.isArray(item);
    const where = items.length > 1 ? `${origin}, item ${index + 1}` : origin;
    yield* objectsIn(isMapping ? { ...implied, ...item } : item, where, depth + 1);
  }
}
