import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { freePort, run } from '@keelson/servers';
import type { SandboxCluster } from '@keelson/testing';

interface Repository {
  /** What its URL begins with, and what follows. */
  readonly host: string;
  readonly path: string;
  readonly branch: string;
}

/** Serves a new repository on loopback. Gives the variables with which git finds it by its URL. */
export async function serveRepository(
  cluster: SandboxCluster,
  { host, path, branch }: Repository,
  files: readonly { path: string; text: string }[],
): Promise<NodeJS.ProcessEnv> {
  const root = await mkdtemp(join(dirname(cluster.kubeconfig), 'git-'));
  const cwd = join(root, path);
  for (const file of files) {
    await mkdir(dirname(join(cwd, file.path)), { recursive: true });
    await writeFile(join(cwd, file.path), file.text);
  }
  const env = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args: string[]): Promise<string> => run('git', args, { cwd, env });
  await git('init', `--initial-branch=${branch}`);
  await git('add', '.');
  await git('-c', 'user.name=sandbox', '-c', 'user.email=', 'commit', '--message=Add the files');

  const port = await freePort();
  const daemon = cluster.servers.spawn({
    name: `${cluster.name}-git`,
    command: join((await git('--exec-path')).trim(), 'git-daemon'),
    args: [
      '--listen=127.0.0.1',
      `--port=${port}`,
      '--export-all',
      `--base-path=${root}`,
      '--max-connections=0',
    ],
    env,
  });
  cluster.watchdog.guard(daemon);
  const url = `git://127.0.0.1:${port}/`;
  await daemon.waitFor('git serves the repository', () => git('ls-remote', url + path));
  return {
    ...env,
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.${url}.insteadOf`,
    GIT_CONFIG_VALUE_0: host,
  };
}
