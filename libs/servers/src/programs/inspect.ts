import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import semver from 'semver';
import { messageOf } from '../eventually.ts';
import { run } from '../process/run.ts';
import type { Program } from './catalogue.ts';

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Every executable of that name in the folders, in their order. */
export function executablesNamed(name: string, folders: readonly string[]): string[] {
  return [...new Set(folders.map((folder) => resolve(folder, name)))].filter(isExecutable);
}

/** Says why the executable at `path` will not do as `program`, if it will not. */
export async function misfit(program: Program, path: string): Promise<string | undefined> {
  let output: string;
  try {
    // With a kubeconfig, some builds of kubectl ask the user's cluster which version to be.
    const env = { KUBECONFIG: '/dev/null' };
    output = await run(path, program.versionArgs, { env, timeoutMs: 60_000 });
  } catch (error) {
    return `${path} does not run: ${messageOf(error)}`;
  }
  if (output.includes('-dispatcher')) {
    return `${path} is a dispatcher, whose version changes with the cluster`;
  }
  const version = semver.coerce(/\d+\.\d+\.\d+/.exec(output)?.[0]);
  if (!version) return `${path} prints no version`;
  if (semver.satisfies(version, program.accepts)) return undefined;
  return `${path} is version ${version.version}, not ${program.accepts}`;
}
