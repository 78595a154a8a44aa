import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';

type Stream = 'ignore' | 'pipe' | number;

// The subshell waits for descriptor 3 to close, which the kernel does however this process ends.
// It then kills its own process group: the command, and whatever the command started.
const tethered = '(read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

/** Starts a command that cannot outlive this process, even when this process gets SIGKILL. */
export function spawnTethered(
  command: string,
  args: readonly string[],
  options: Pick<SpawnOptions, 'cwd' | 'env'> & { stdio: [Stream, Stream, Stream] },
): ChildProcess {
  const child = spawn('/bin/sh', ['-c', tethered, 'sh', command, ...args], {
    ...options,
    stdio: [...options.stdio, 'pipe'],
    detached: true,
  });
  child.once('exit', () => child.stdio[3]?.destroy());
  return child;
}

/** Removes a folder when this process ends, however it ends. Returns a function to call that off. */
export function removeOnExit(directory: string): () => void {
  // A second try, because a dying server may still create a file during the first.
  const script = 'read _; rm -rf "$1" || { sleep 1; rm -rf "$1"; }';
  const janitor = spawn('/bin/sh', ['-c', script, 'sh', directory], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  janitor.unref();
  return () => janitor.kill('SIGKILL');
}
