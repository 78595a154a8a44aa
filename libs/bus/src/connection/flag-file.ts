import { readFileSync } from 'node:fs';

/** The text of the file that a flag names, however an editor has saved it. */
export function readFlagFile(flag: string, path: string): string {
  try {
    return readFileSync(path, 'utf8')
      .replace(/^\uFEFF/, '')
      .replaceAll('\r', '');
  } catch (error) {
    throw new Error(`cannot read ${flag}: ${(error as Error).message}`, { cause: error });
  }
}
