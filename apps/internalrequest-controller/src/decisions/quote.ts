import { truncate } from '@keelson/kube';

const MAX_QUOTED_BYTES = 300;

/** Quotes a user's text, without the credentials that a URL may hold. */
export function quote(text: string): string {
  const start = text.indexOf('//') + 2;
  const end = text.lastIndexOf('@');
  const shown = start > 1 && end > start ? `${text.slice(0, start)}***${text.slice(end)}` : text;
  return JSON.stringify(truncate(shown, MAX_QUOTED_BYTES));
}
