import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { run } from '@keelson/servers';
import type { Sandbox } from '@keelson/testing';
import { fromRoot } from '../paths.ts';
import { commandPath } from '../shell.ts';

interface Terminal {
  readonly cwd: string;
  /** Runs a script in a new shell, and returns what it printed. Fails at its first error. */
  readonly sh: (script: string, input?: string) => Promise<string>;
}

/**
 * A user's terminal, with kubectl, helm and keelson pointed at the sandbox. Its folder is empty, or
 * with `inCheckout` has the repository's docs and charts.
 */
export function openTerminal(sandbox: Sandbox, { inCheckout = false } = {}): Terminal {
  const home = mkdtempSync(join(sandbox.directory, 'user-'));
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
  const cwd = join(home, 'work');
  mkdirSync(cwd);
  for (const folder of inCheckout ? ['docs', 'helm'] : []) {
    symlinkSync(fromRoot(folder), join(cwd, folder));
  }

  const PATH = [commandPath(sandbox), process.env.PATH].join(delimiter);
  const env = { HOME: home, KUBECONFIG: sandbox.kubeconfig, PATH };
  return {
    cwd,
    sh: (script, input) =>
      run('bash', ['-euo', 'pipefail', '-c', script], { cwd, env, input, timeoutMs: 180_000 }),
  };
}
