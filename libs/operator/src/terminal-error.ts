/** A failure that trying again cannot mend. The key runs again only when something changes. */
export class TerminalError extends Error {
  override readonly name = 'TerminalError';
}
