/** Why something is held up: one word for programs, and a sentence for people. */
export interface Trouble {
  readonly reason: string;
  readonly message: string;
}

const MAX_NAMES = 5;

/** `a, b, c, d, e and 2 more`: a message stays short in a fleet of any size. */
export function listNames(items: readonly { name: string }[]): string {
  const shown = items.slice(0, MAX_NAMES).map(({ name }) => name);
  const more = items.length - shown.length;
  return more > 0 ? `${shown.join(', ')} and ${more} more` : shown.join(', ');
}
