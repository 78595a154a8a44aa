import { resolve } from 'node:path';

/** Relative paths start at the repository's root, wherever the tests are run from. */
export function fromRoot(...path: string[]): string {
  return resolve(import.meta.dirname, '../../..', ...path);
}
