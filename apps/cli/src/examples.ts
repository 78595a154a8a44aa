/** The end of a command's help: each example is what it does, and then what to type. */
export function examples(commandLines: Readonly<Record<string, string>>): string {
  const entries = Object.entries(commandLines).map(([what, line]) => `  # ${what}\n  ${line}`);
  return `\nExamples:\n${entries.join('\n\n')}`;
}
