import { type Exit, freePort, type Supervised } from '@keelson/servers';
import type { SandboxCluster } from '../cluster.ts';
import type { Command } from './pod.ts';
import { samplesOf } from './samples.ts';

const GRACE_MS = 45_000;

export interface Launch extends Command {
  readonly name: string;
  readonly bundle: string;
}

/** One pod of a service, as a local process. */
export class Replica {
  readonly process: Supervised;
  readonly healthUrl: string;
  readonly metricsUrl: string;
  readonly #cluster: SandboxCluster;

  /** Every pod has the same ports, so each process gets free ones in their place. */
  static async launch(cluster: SandboxCluster, launch: Launch): Promise<Replica> {
    const [health, metrics] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
    const args = launch.args.map((arg) =>
      arg
        .replace(/^(--health-probe-bind-address)=:\d+$/, `$1=${health}`)
        .replace(/^(--metrics-bind-address)=:\d+$/, `$1=${metrics}`),
    );
    // A pod inherits nothing: least of all the user's own KUBECONFIG or KEELSON_* settings.
    const cleared = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
    const child = cluster.servers.spawn({
      name: launch.name,
      command: process.execPath,
      args: [launch.bundle, ...args],
      env: { ...cleared, PATH: process.env.PATH, ...launch.env },
    });
    return new Replica(cluster, child, health, metrics);
  }

  private constructor(cluster: SandboxCluster, child: Supervised, health: string, metrics: string) {
    this.#cluster = cluster;
    this.process = child;
    this.healthUrl = `http://${health}`;
    this.metricsUrl = `http://${metrics}/metrics`;
    cluster.watchdog.guard(child);
  }

  get pid(): number {
    return this.process.pid;
  }

  /** Reading this says that the end is expected. Any other end fails every wait in the sandbox. */
  get exited(): Promise<Exit> {
    this.#cluster.watchdog.release(this.process);
    return this.process.exited;
  }

  async ready(): Promise<void> {
    await this.process.waitFor(
      `${this.process.name} is ready`,
      () => textAt(`${this.healthUrl}/readyz`),
      { signal: this.#cluster.signal },
    );
  }

  /** SIGTERM, then SIGKILL after the pod's grace period. Gives the exit code. */
  async stop(): Promise<number | null> {
    const [{ code }] = await Promise.all([this.exited, this.process.stop(GRACE_MS)]);
    return code;
  }

  async kill(): Promise<void> {
    await Promise.all([this.exited, this.process.kill()]);
  }

  logs(): string {
    return this.process.log();
  }

  metrics(): Promise<string> {
    return textAt(this.metricsUrl);
  }

  /** The sum of the samples that have these labels, which is 0 if there are none. */
  async metric(name: string, labels: Record<string, string> = {}): Promise<number> {
    return samplesOf(await this.metrics())
      .filter((sample) => sample.name === name)
      .filter((sample) => Object.entries(labels).every(([key, v]) => sample.labels[key] === v))
      .reduce((sum, { value }) => sum + value, 0);
  }
}

async function textAt(url: string): Promise<string> {
  const response = await fetch(url);
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text}`);
  return text;
}
