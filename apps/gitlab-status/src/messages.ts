import { abridge, truncate } from '@keelson/kube';

const MAX_BYTES = 300;
const MAX_LISTED = 5;
const MAX_SCANNED_CHARACTERS = 2000;

/** Another program's words, made fit for a status: one short line, with no credentials. */
export function quotable(text = ''): string {
  const line = text
    .slice(0, MAX_SCANNED_CHARACTERS)
    // gRPC appends a trace that differs on each call.
    .replace(/\.? *debug_error_string.*/s, '')
    .replace(/:\/\/\S*@/g, '://***@')
    .replace(/(password|secret|token)(["']?\s*(?:=>|=|:)\s*)("[^"]*"|'[^']*'|\S+)/gi, '$1$2***')
    .replace(/[\p{Cc}\p{Cf}\p{Cs}\s]+/gu, ' ')
    .trim();
  return truncate(line || 'no reason given', MAX_BYTES);
}

/** Joins the first few messages, and counts the rest. */
export function summarize(items: readonly { message: string }[]): string {
  const messages = items.map(({ message }) => message);
  return abridge(messages, MAX_LISTED).join('; ');
}
