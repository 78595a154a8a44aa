import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { TestContext } from 'vitest';

export const patiently = { timeout: 60_000, interval: 50 };

const bundle = fileURLToPath(new URL('../dist/main.js', import.meta.url));

/** Runs the built command, with none of this process's own variables. */
export function keelsonFor({ onTestFinished }: TestContext, env: Record<string, string> = {}) {
  function start(...args: string[]) {
    const child = spawn(process.execPath, [bundle, ...args], { env });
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
  return { start, run: (...args: string[]) => start(...args).ended };
}
