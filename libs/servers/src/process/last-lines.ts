const longestLine = 2000;

/** The end of a program's output, short enough for an error message. */
export function lastLines(output: string, count = 25): string {
  return output
    .trimEnd()
    .split('\n')
    .slice(-count)
    .map((line) => (line.length > longestLine ? `${line.slice(0, longestLine)}…` : line))
    .join('\n');
}
