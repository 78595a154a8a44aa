import { ManifestError } from './error.ts';

const MIB = 1024 * 1024;

/** For a whole bundle: its text once unpacked, and again its objects once aliases are expanded. */
export const MAX_BUNDLE_BYTES = 32 * MIB;
export const MAX_MANIFESTS = 10_000;
export const MAX_DEPTH = 100;
/** As JSON. It is also the most that etcd stores by default. */
export const MAX_OBJECT_BYTES = 1.5 * MIB;

function refusal(complaint: string): (where: string) => ManifestError {
  return (where) => new ManifestError('LimitExceeded', `${where}: ${complaint}`);
}

export const bundleTooLarge = refusal(
  `the manifests come to more than ${MAX_BUNDLE_BYTES / MIB} MiB unpacked: split them over several bundles`,
);
export const tooManyManifests = refusal(
  `there are more than ${MAX_MANIFESTS} manifests: split them over several bundles`,
);
export const tooDeep = refusal(
  `the object is nested more than ${MAX_DEPTH} levels deep: flatten it, or remove an alias that refers to itself`,
);
export const objectTooLarge = refusal(
  `the object is larger than ${MAX_OBJECT_BYTES / MIB} MiB with its aliases expanded: make it smaller`,
);
