// Control characters, and the marks that reorder or break a line without being seen.
const unsafe = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

function escape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Makes text from a file, a cluster or the bus into one line that cannot control a terminal. */
export function safeText(text: string): string {
  return text.replace(/[\t\r\n]+/g, ' ').replace(unsafe, escape);
}
