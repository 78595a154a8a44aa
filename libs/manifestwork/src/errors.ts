/** The manifests cannot be packed. It is thrown before anything is written. */
export class BuildError extends Error {
  override readonly name = 'BuildError';
  readonly reason: 'InvalidManifest' | 'DuplicateManifest' | 'ManifestTooLarge' | 'UnmovableCRD';

  constructor(reason: BuildError['reason'], message: string) {
    super(message);
    this.reason = reason;
  }
}

/** The name of a work is taken: by someone else's work, or by one that is being deleted. */
export class WorkConflictError extends Error {
  override readonly name = 'WorkConflictError';
  readonly reason = 'WorkConflict';
}
