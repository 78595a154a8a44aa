import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromRoot } from '@keelson/sandbox';
import { eventually, run } from '@keelson/servers';
import { onTestFinished } from 'vitest';

async function processes() {
  const table = await run('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args=']);
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\S+) +(.*)$/gm)]
    .filter(([, , , state]) => !state.startsWith('Z'))
    .map(([, pid, parent, , command]) => ({ pid: Number(pid), parent: Number(parent), command }));
}

/** The demo as `npm start` runs it, with a temporary folder of its own. */
export function startDemo(...args: string[]) {
  const temporary = mkdtempSync(join(tmpdir(), 'demo-test-'));
  const child = spawn(process.execPath, ['--import', 'tsx', 'tools/demo/src/main.ts', ...args], {
    cwd: fromRoot(),
    env: { ...process.env, TMPDIR: temporary },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const exitCode = once(child, 'close').then(([code]) => code);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exitCode;
    rmSync(temporary, { recursive: true, force: true, maxRetries: 5 });
  });

  return {
    child,
    exitCode,
    output: () => output,
    /** Folders that the demo has made and not removed. */
    folders: () => readdirSync(temporary).filter((name) => name.startsWith('keelson-')),
    async says(text: string) {
      const over = () => output.includes(text) || child.exitCode !== null;
      await eventually(`the demo says "${text}"`, over, { timeoutMs: 600_000 });
      if (!output.includes(text)) throw new Error(`The demo ended before "${text}":\n${output}`);
    },
    async descendants() {
      const all = await processes();
      const below = (pid) =>
        all.filter(({ parent }) => parent === pid).flatMap((one) => [one, ...below(one.pid)]);
      return below(child.pid);
    },
  };
}

export async function survivorsOf(earlier) {
  const now = await processes();
  return earlier.filter((one) =>
    now.some(({ pid, command }) => pid === one.pid && command === one.command),
  );
}
