import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { TestContext } from 'vitest';

export const patiently = { timeout: 60_000, interval: 50 };

const bundle = fileURLToPath(new URL('../dist/main.js', import.meta.url));

/** util-linux's `script` gives a command a real terminal. BSD's takes other arguments. */
export const hasTerminal = spawnSync('script', ['--version']).stdout?.includes('util-linux');

/** Runs the built command, with none of this process's own variables. */
export function keelsonFor({ onTestFinished }: TestContext, env: Record<string, string> = {}) {
  function launch(program: string, args: string[], variables = {}) {
    const child = spawn(program, args, { env: { ...env, ...variables } });
    onTestFinished(() => void child.kill());
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    return {
      child,
      output,
      lines: () => output.stdout.split('\n').slice(0, -1),
      ended: once(child, 'close').then(([code]) => ({ code, ...output })),
    };
  }
  const start = (...args: string[]) => launch(process.execPath, [bundle, ...args]);

  function onTerminal(args: string, { columns = 100, rows = 24, variables = {} } = {}) {
    const line = `stty cols ${columns} rows ${rows} -onlcr -echo && exec "$NODE" "$KEELSON" ${args}`;
    return launch('script', ['--quiet', '--return', '--command', line, '/dev/null'], {
      PATH: process.env.PATH,
      TERM: 'xterm-256color',
      NODE: process.execPath,
      KEELSON: bundle,
      ...variables,
    });
  }
  return { start, onTerminal, run: (...args: string[]) => start(...args).ended };
}
