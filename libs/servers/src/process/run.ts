import { once } from 'node:events';
import { basename } from 'node:path';
import { lastLines } from './last-lines.ts';
import { spawnTethered } from './tether.ts';

export interface RunOptions {
  readonly input?: string | Uint8Array | undefined;
  /** Added to this process's environment. A variable set to undefined is removed. */
  readonly env?: NodeJS.ProcessEnv | undefined;
  readonly cwd?: string | undefined;
  /** Default 2 minutes. */
  readonly timeoutMs?: number | undefined;
}

/** Runs a command to its end and returns its standard output. Fails with its last lines. */
export async function run(
  command: string,
  args: readonly string[],
  { input, env, cwd, timeoutMs = 120_000 }: RunOptions = {},
): Promise<string> {
  const child = spawnTethered(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'pipe'],
  });
  let stdout = '';
  let stderr = '';
  child.stdout?.setEncoding('utf8').on('data', (text: string) => (stdout += text));
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  // A command may exit without reading its input; its exit code then tells the story.
  child.stdin?.on('error', () => undefined).end(input);

  const deadline = setTimeout(() => child.kill('SIGKILL'), timeoutMs);
  try {
    await once(child, 'close');
  } finally {
    clearTimeout(deadline);
  }
  if (child.exitCode === 0) return stdout;

  const ending = child.killed
    ? `did not finish in ${timeoutMs / 1000} s`
    : `failed with ${child.signalCode ?? `exit code ${String(child.exitCode)}`}`;
  const commandLine = [basename(command), ...args].join(' ');
  throw new Error(`\`${commandLine}\` ${ending}:\n${lastLines(stderr || stdout)}`);
}
