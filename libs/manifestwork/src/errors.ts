/** The manifests cannot be packed. It is thrown before anything is written. */
export class BuildError extends Error {
  override readonly name = 'BuildError';
  readonly reason: 'InvalidManifest' | 'DuplicateManifest' | 'ManifestTooLarge' | 'UnmovableCRD';

  constructor(reason: BuildError['reason'], message: string) {
    super(message);
    this.reason = reason;
  }
}

/** The work of that name is someone else's, is being deleted, or is not the one a step was built on. */
export class WorkConflictError extends Error {
  override readonly name = 'WorkConflictError';
  readonly reason = 'WorkConflict';
}
