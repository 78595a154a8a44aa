import { resolve } from 'node:path';

/** Relative paths start at the repository's root, wherever the tests are run from. */
export function fromRoot(...path: string[]): string {
  return resolve(import.meta.dirname, '../../..', ...path);
}

/** The built `keelson` command. */
export const CLI = fromRoot('apps/cli/dist/main.js');

/** A service's chart and built app, to hand to `install`. */
export function builtService(name: string): { chart: string; bundle: string } {
  return { chart: fromRoot('helm', name), bundle: fromRoot('apps', name, 'dist/main.js') };
}
