import type { Manifest } from '@keelson/apis/ocm';
import { canonicalJson, digestText } from './digest.ts';
import { idOf, type ManifestId } from './identity.ts';
import { asStored } from './stored-form.ts';

export interface ManifestSummary {
  readonly id: ManifestId;
  readonly hash: string;
  /** Bytes, as they count against the hub's limit. */
  readonly size: number;
}

const remembered = new WeakMap<Manifest, ManifestSummary>();

/** A frozen manifest is measured once, however many builds it is part of. */
export function summarizeManifest(manifest: Manifest): ManifestSummary {
  const known = remembered.get(manifest);
  if (known) return known;
  const json = canonicalJson(asStored(manifest));
  const summary = { id: idOf(manifest), hash: digestText(json), size: sizeOnTheHub(json) };
  if (Object.isFrozen(manifest)) remembered.set(manifest, summary);
  return summary;
}

/** The hub's webhook measures Go's JSON, as a protobuf field: a tag, a length and the bytes. */
function sizeOnTheHub(json: string): number {
  let length = Buffer.byteLength(json);
  // Go writes each of these as a six-byte escape.
  for (const [character] of json.matchAll(/[<>&\u2028\u2029]/g)) {
    length += 6 - Buffer.byteLength(character);
  }
  const varintBytes = Math.ceil((32 - Math.clz32(length)) / 7);
  return 1 + varintBytes + length;
}
