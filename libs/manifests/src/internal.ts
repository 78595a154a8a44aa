// For Keelson's own packages. The npm package leaves it out, so no public type may refer to it.
export { isAvailable, mayBeOverlooked, selectTargets, TargetError } from './targets.ts';
export type { Inventory, Selection, Target } from './targets.ts';
export { BUNDLE_ANNOTATION, BUNDLE_LABEL, bundleLabelOf } from './cluster/naming.ts';
export { nextStep, type ClusterStep } from './cluster/next-step.ts';
export { nextRemoval } from './cluster/removal.ts';
export { checkCluster, DEFAULT_MANIFEST_LIMIT, type Hold } from './cluster/render.ts';
export { decodeText } from './read/decode.ts';
export { MAX_BUNDLE_BYTES } from './read/limits.ts';
export { HASH_ANNOTATION } from './release/entry.ts';
export { loadRelease, releaseOf, type Release } from './release/release.ts';
export { readSources, type GetSource, type Source } from './release/sources.ts';
export { rehearse, rehearseRemoval, type Rehearsal } from './cluster/rehearsal.ts';
export { toYaml } from './to-yaml.ts';
