/** Manifests cannot be used. The message says where and what to do, and never quotes a value. */
export class ManifestError extends Error {
  override readonly name = 'ManifestError';
  readonly reason:
    | 'SourceMissing'
    | 'SourceEmpty'
    | 'InvalidManifest'
    | 'LimitExceeded'
    | 'InvalidSpec'
    | 'MissingValue';

  constructor(reason: ManifestError['reason'], message: string) {
    super(printable(message));
    this.reason = reason;
  }
}

/** Escapes control characters, so that a name from a file stays text in a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cf}\u2028\u2029]/gu,
    (character) => `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`,
  );
}
