import type { Manifest } from '@keelson/api-ocm';
import { BuildError } from './errors.ts';
import { describeId, type ManifestId } from './identity.ts';
import { summarizeManifest, type ManifestSummary } from './manifest-summary.ts';

export interface WantedManifest extends ManifestSummary {
  readonly body: Manifest;
}

/** Refuses what the hub would refuse, and the same object twice. */
export function indexWanted(
  manifests: readonly Manifest[],
  limit: number,
): Map<ManifestId, WantedManifest> {
  const wanted = new Map<ManifestId, WantedManifest>();
  for (const [index, body] of manifests.entries()) {
    const fault = faultOf(body);
    if (fault) throw new BuildError('InvalidManifest', `manifests[${index}] ${fault}`);
    const { id, hash, size } = summarizeManifest(body);
    const first = wanted.get(id);
    if (first) {
      throw new BuildError(
        'DuplicateManifest',
        `${describeId(id)} is both manifests[${manifests.indexOf(first.body)}] and manifests[${index}]: remove one`,
      );
    }
    checkSize({ id, hash, size }, limit);
    wanted.set(id, { id, hash, size, body });
  }
  return wanted;
}

/** Throws if a manifest is too large even for a work of its own. */
export function checkSize({ id, size }: ManifestSummary, limit: number): void {
  if (size <= limit) return;
  throw new BuildError(
    'ManifestTooLarge',
    `${describeId(id)} is ${size} bytes, and a work holds at most ${limit}: make it smaller, or raise the limit if the hub allows`,
  );
}

function faultOf({ apiVersion, kind, metadata }: Partial<Manifest>): string | undefined {
  if (!apiVersion) return 'needs an apiVersion';
  if (!kind) return 'needs a kind';
  if (!metadata?.name) return 'needs a metadata.name';
  if ('generateName' in metadata && metadata.generateName) {
    return 'has a metadata.generateName, which the hub refuses: remove it';
  }
  return undefined;
}
