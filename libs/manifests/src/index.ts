export { ManifestError } from './error.ts';
export type { ManifestFile } from './read/decode.ts';
export { ManifestReader, type LocatedManifest } from './read/reader.ts';
