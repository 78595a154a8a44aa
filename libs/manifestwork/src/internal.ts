// For Keelson's own packages. The npm package leaves it out, so no public type may refer to it.
export { compareText, digest } from './digest.ts';
export { describeId, groupKindOf, parseId } from './identity.ts';
export { summarizeManifest } from './manifest-summary.ts';
export { orphans } from './orphaning.ts';
export { ownedMetadata } from './owned-metadata.ts';
export { CRD, inApplyOrder } from './rank.ts';
export { isTerminating, isUpToDate } from './summary.ts';
export { checkSize } from './wanted.ts';
