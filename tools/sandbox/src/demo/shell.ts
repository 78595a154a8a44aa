import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromRoot } from '../paths.ts';
import type { Sandbox } from '../sandbox.ts';

export const CLI = fromRoot('apps/cli/dist/main.js');

function quoted(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Makes a `keelson` command, and gives the lines that point a shell at the sandbox. */
export function prepareShell({ kubeconfig, nats, servers }: Sandbox): string[] {
  const bin = join(dirname(kubeconfig), 'bin');
  mkdirSync(bin);
  const script = `#!/bin/sh\nexec ${quoted(process.execPath)} ${quoted(CLI)} "$@"\n`;
  writeFileSync(join(bin, 'keelson'), script, { mode: 0o755 });
  return [
    `export KUBECONFIG=${quoted(kubeconfig)}`,
    `export PATH=${quoted(`${bin}:${servers.programs.binDirectory}`)}:"$PATH"`,
    `export KEELSON_NATS_URL=${nats.url} KEELSON_CLUSTER_NAME=hub`,
  ];
}
