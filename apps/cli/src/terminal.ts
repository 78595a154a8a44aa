import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

// Control characters, and the marks that reorder or break a line without being seen.
const unsafe = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

function escape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Makes text from a file, a cluster or the bus into one line that cannot control a terminal. */
export function safeText(text: string): string {
  return text.replace(/[\t\r\n]+/g, ' ').replace(unsafe, escape);
}

/** One line of JSON. `JSON.stringify` alone lets DEL and the C1 controls through. */
export function safeJson(value: unknown): string {
  return JSON.stringify(value).replace(unsafe, escape);
}

/** Colours text when standard output is a terminal that wants it. Make the text safe first. */
export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Writes a line of the command's result. */
export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}

/** Writes progress, a warning or an error, where it cannot mix with a piped result. */
export function note(text: string): void {
  process.stderr.write(`${safeText(text)}\n`);
}
