import { isDeepStrictEqual } from 'node:util';
import type { Manifest } from '@keelson/api-ocm';
import { canonicalJson, digestText } from './digest.ts';
import { idOf, type ManifestId } from './identity.ts';
import { asStored } from './stored-form.ts';
import { WeakPool } from './weak-pool.ts';

export interface ManifestSummary {
  readonly id: ManifestId;
  readonly hash: string;
  /** Bytes, as they count against the hub's limit. */
  readonly size: number;
}

const remembered = new WeakMap<Manifest, ManifestSummary>();
/** The last frozen manifest of each identity. */
const latest = new WeakPool<Manifest>();

/** A frozen manifest is measured once, however many builds it is part of. */
export function summarizeManifest(manifest: Manifest): ManifestSummary {
  const known = remembered.get(manifest);
  if (known) return known;
  const id = idOf(manifest);
  // What was sent comes back from the hub for every cluster, and comparing is cheaper than hashing.
  const twin = latest.get(id);
  const summary =
    (twin && isDeepStrictEqual(twin, manifest) ? remembered.get(twin) : undefined) ??
    measure(id, manifest);
  if (Object.isFrozen(manifest)) remembered.set(latest.set(id, manifest), summary);
  return summary;
}

function measure(id: ManifestId, manifest: Manifest): ManifestSummary {
  const json = canonicalJson(asStored(manifest));
  return { id, hash: digestText(json), size: sizeOnTheHub(json) };
}

const ESCAPED_BY_GO = ['<', '>', '&', '\u2028', '\u2029'];

/** The hub's webhook measures Go's JSON, as a protobuf field: a tag, a length and the bytes. */
function sizeOnTheHub(json: string): number {
  let length = Buffer.byteLength(json);
  // Go writes each of these as a six-byte escape.
  for (const character of ESCAPED_BY_GO) {
    const extra = 6 - Buffer.byteLength(character);
    for (let at = json.indexOf(character); at >= 0; at = json.indexOf(character, at + 1))
      length += extra;
  }
  const varintBytes = Math.ceil((32 - Math.clz32(length)) / 7);
  return 1 + varintBytes + length;
}
