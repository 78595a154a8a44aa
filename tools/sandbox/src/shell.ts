import { mkdtempSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Sandbox } from '@keelson/testing';
import { CLI } from './paths.ts';

export function quoted(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Makes a `keelson` command, and gives the entries for PATH that hold it, kubectl and helm. */
export function commandPath({ kubeconfig, servers }: Sandbox): string {
  const bin = mkdtempSync(join(dirname(kubeconfig), 'bin-'));
  const script = `#!/bin/sh\nexec ${quoted(process.execPath)} ${quoted(CLI)} "$@"\n`;
  writeFileSync(join(bin, 'keelson'), script, { mode: 0o755 });
  return bin + delimiter + servers.programs.binDirectory;
}
