import type { ConfigMap, Secret } from '@keelson/api-core';
import { SOURCE_LABEL, type WorkBundleSpec } from '@keelson/api-keelson';
import {
  type LocatedManifest,
  ManifestError,
  type ManifestFile,
  type ManifestReader,
} from '@keelson/manifests';
import { compareText } from '@keelson/manifestwork';

export type Source = ConfigMap | Secret;

/** Looks in the bundle's namespace. */
export type GetSource = (
  kind: Source['kind'],
  name: string,
) => Promise<Source | undefined> | Source | undefined;

/** A source that is missing or empty is an error: it must never read as "remove these objects". */
export async function readSources(
  spec: Pick<WorkBundleSpec, 'manifests' | 'manifestsFrom'>,
  getSource: GetSource,
  reader: ManifestReader,
): Promise<LocatedManifest[]> {
  const found: LocatedManifest[] = [];
  for (const [index, manifest] of (spec.manifests ?? []).entries()) {
    found.push(...(await reader.readValue(manifest, `spec.manifests[${index}]`)));
  }
  for (const { configMapRef, secretRef } of spec.manifestsFrom ?? []) {
    const kind = configMapRef ? 'ConfigMap' : 'Secret';
    const name = (configMapRef ?? secretRef)?.name ?? '';
    const source = await getSource(kind, name);
    if (source?.metadata.labels?.[SOURCE_LABEL] !== 'true') {
      throw new ManifestError(
        'SourceMissing',
        `${kind} ${name} is missing, or lacks the label ${SOURCE_LABEL}=true: create it in the bundle's namespace, with that label`,
      );
    }
    const before = found.length;
    for (const file of filesOf(source)) found.push(...(await reader.readFile(file)));
    if (found.length === before) {
      throw new ManifestError(
        'SourceEmpty',
        `${kind} ${name} holds no manifests: fill it, or take it out of manifestsFrom`,
      );
    }
  }
  return found;
}

function filesOf(source: Source): ManifestFile[] {
  const text = source.kind === 'ConfigMap' ? source.data : undefined;
  const encoded = source.kind === 'ConfigMap' ? source.binaryData : source.data;
  const nameOf = (key: string): string => `${source.kind} ${source.metadata.name}, key ${key}`;
  return [
    ...Object.entries(text ?? {}).map(([key, content]) => ({ name: nameOf(key), content })),
    ...Object.entries(encoded ?? {}).map(([key, value]) => ({
      name: nameOf(key),
      content: Buffer.from(value, 'base64'),
    })),
  ].sort((a, b) => compareText(a.name, b.name));
}
