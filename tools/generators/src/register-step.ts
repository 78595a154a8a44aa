interface NewStep {
  readonly name: string;
  readonly fileName: string;
  readonly after: string;
}

/** A line of a pipeline's list, as Prettier leaves it. */
const STEP = /^ +((?:load|ensure)\w+)(?:\(.*\))?,$/;

/** A controller's source, with the step imported and listed. */
export function withStep(source: string, { name, fileName, after }: NewStep): string {
  const lines = source.split(/\r?\n/);
  const steps = lines.map((line) => STEP.exec(line)?.[1]);
  if (!steps.includes(after)) {
    throw new Error(
      `There is no step "${after}": give --after one of ${steps.filter(Boolean).join(', ')}`,
    );
  }
  lines.splice(steps.indexOf(after) + 1, 0, `${name},`);

  const statement = `import { ${name} } from './operations/${fileName}.ts';`;
  const isOperation = (line: string): boolean => line.startsWith('import { ensure');
  const previous = lines.findLastIndex((line) => isOperation(line) && line < statement);
  lines.splice(previous < 0 ? lines.findIndex(isOperation) : previous + 1, 0, statement);
  return lines.join('\n');
}
