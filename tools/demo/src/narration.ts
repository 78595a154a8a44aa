import { styleText } from 'node:util';
import type { Say } from './chapter.ts';

const coloured = process.stdout.isTTY && !process.env.NO_COLOR;

const paint = (style: 'bold' | 'cyan', text: string): string =>
  coloured ? styleText(style, text) : text;

export function heading(title: string): void {
  console.log(`\n${paint('bold', title)}`);
}

/** A status message is anyone's text, so its control characters never reach the terminal. */
export const say: Say = ({ name }, line) => {
  console.log(`  ${paint('cyan', name.padEnd(8))} ${line.replace(/\p{Cc}/gu, ' ')}`);
};

export function block(lines: readonly string[]): void {
  console.log(lines.map((line) => `  ${line}`).join('\n'));
}
