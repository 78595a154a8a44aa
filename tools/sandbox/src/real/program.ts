import { mkdtempSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import type { Supervised } from '@keelson/servers';
import type { Identity, SandboxCluster } from '@keelson/testing';
import { type RealFile, realPath } from './folder.ts';

export interface ProgramOptions {
  readonly file: RealFile;
  /** Names its log, after the cluster. Default: the file's path. */
  readonly name?: string;
  /** The ServiceAccount that the release runs it as. */
  readonly namespace: string;
  readonly serviceAccount: string;
  /** Is given the path of that account's kubeconfig, which is also in `KUBECONFIG`. */
  readonly args?: (kubeconfig: string) => readonly string[];
  readonly env?: NodeJS.ProcessEnv;
}

/** One of another project's executables. If it ends unasked, every wait in the sandbox fails. */
export class RealProgram {
  readonly identity: Identity;
  readonly #cluster: SandboxCluster;
  readonly #options: ProgramOptions;
  #process: Supervised;

  /** Resolves once it is started: the caller knows how to tell that it is ready. */
  static async run(cluster: SandboxCluster, options: ProgramOptions): Promise<RealProgram> {
    requireLoopbackOnly();
    const program = new RealProgram(cluster, options, await cluster.connectAs(options));
    cluster.programs.push(program);
    return program;
  }

  private constructor(cluster: SandboxCluster, options: ProgramOptions, identity: Identity) {
    this.identity = identity;
    this.#cluster = cluster;
    this.#options = options;
    this.#process = this.#spawn();
  }

  get process(): Supervised {
    return this.#process;
  }

  async kill(): Promise<void> {
    this.#cluster.watchdog.release(this.#process);
    await this.#process.kill();
  }

  async restart(): Promise<void> {
    await this.kill();
    this.#process = this.#spawn();
  }

  #spawn(): Supervised {
    const { servers, watchdog } = this.#cluster;
    const { file, name = file, args, env } = this.#options;
    const { kubeconfigFile } = this.identity;
    // What it writes goes with the sandbox, and it finds none of the user's own settings.
    const home = mkdtempSync(join(dirname(kubeconfigFile), 'home-'));
    const child = servers.spawn({
      name: `${this.#cluster.name}-${name}`,
      command: realPath(file),
      args: args?.(kubeconfigFile),
      cwd: home,
      env: {
        HOME: home,
        TMPDIR: home,
        KUBECONFIG: kubeconfigFile,
        KUBERNETES_SERVICE_HOST: undefined,
        ...env,
      },
    });
    watchdog.guard(child);
    return child;
  }
}

/** OCM's and Tekton's webhooks listen on every interface, and no flag narrows that. */
function requireLoopbackOnly(): void {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.every((address) => address?.internal)) return;
  throw new Error(
    'The real programs listen on every interface, so they run only where there is none but ' +
      'loopback. Put scripts/loopback-only.sh before your command.',
  );
}
