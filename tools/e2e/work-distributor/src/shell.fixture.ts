import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ensurePrograms, run } from '@keelson/servers';

const cli = new URL('../../../../apps/cli/dist/main.js', import.meta.url).pathname;

/** A user's terminal: an empty folder, with kubectl, helm and keelson pointed at the hub. */
export async function shellOn({ sandbox, hub }) {
  const home = mkdtempSync(path.join(sandbox.directory, 'user-'));
  const [bin, cwd] = ['bin', 'work'].map((name) => path.join(home, name));
  for (const folder of [bin, cwd]) mkdirSync(folder);
  const launcher = `#!/bin/sh\nexec '${process.execPath}' '${cli}' "$@"\n`;
  writeFileSync(path.join(bin, 'keelson'), launcher, { mode: 0o755 });
  writeFileSync(path.join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
  const { binDirectory } = await ensurePrograms();
  const PATH = [bin, binDirectory, process.env.PATH].join(path.delimiter);
  const env = { HOME: home, KUBECONFIG: hub.kubeconfig, PATH };
  return {
    cwd,
    sh: (script, input?) =>
      run('bash', ['-euo', 'pipefail', '-c', script], { cwd, env, input, timeoutMs: 180_000 }),
  };
}
