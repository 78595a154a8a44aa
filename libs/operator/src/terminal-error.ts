/**
 * A failure that trying again cannot mend. The key runs again only when something changes. The
 * message goes in the status of the subject, so it must hold no secret.
 */
export class TerminalError extends Error {
  override readonly name = 'TerminalError';
}

/** The subject of the pass breaks its schema. */
export class InvalidSpecError extends TerminalError {}
