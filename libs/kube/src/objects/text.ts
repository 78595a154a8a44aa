import { createHash } from 'node:crypto';

/** Cuts text to a size in UTF-8 bytes, ellipsis included, and never inside a character. */
export function truncate(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const room = new Uint8Array(Math.max(0, maxBytes - Buffer.byteLength('…')));
  return `${text.slice(0, new TextEncoder().encodeInto(text, room).read)}…`;
}

/** The first few items, then `and 3 more`, so that a message stays short in a fleet of any size. */
export function abridge(items: readonly string[], maxListed: number): readonly string[] {
  const more = items.length - maxListed;
  return more > 0 ? [...items.slice(0, maxListed), `and ${more} more`] : items;
}

/** The start of a SHA-256, in hexadecimal. Stored objects are named by it, so it may never change. */
export function shortHash(text: string, digits: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, digits);
}
