import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { run } from '@keelson/servers';

const root = resolve(import.meta.dirname, '../../../..');

export const KEELSON = join(root, 'apps/cli/dist/main.js');

export const readPage = (name) => readFileSync(join(root, 'docs', name), 'utf8');

export const blocksOf = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(
    ([, block]) => block,
  );

/** Runs commands from the manual as a user would type them, in a folder that looks like a checkout. */
export function openShell({ sandbox, cluster }) {
  const cwd = join(sandbox.directory, 'checkout');
  mkdirSync(cwd);
  for (const folder of ['docs', 'helm']) symlinkSync(join(root, folder), join(cwd, folder));
  writeFileSync(join(cwd, 'keelson'), `#!/bin/sh\nexec '${process.execPath}' '${KEELSON}' "$@"\n`, {
    mode: 0o755,
  });

  const env = {
    HOME: cwd,
    KUBECONFIG: cluster.kubeconfig,
    PATH: [cwd, sandbox.servers.programs.binDirectory, process.env.PATH].join(delimiter),
  };
  return (...blocks) => run('bash', ['-eo', 'pipefail', '-c', blocks.join('\n')], { cwd, env });
}
