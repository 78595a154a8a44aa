import { mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { loopback } from './free-port.ts';
import { Authority } from './kubernetes/authority.ts';
import { ControlPlane, type ControlPlaneOptions } from './kubernetes/control-plane.ts';
import { startEtcd } from './kubernetes/etcd.ts';
import { type NatsOptions, NatsServer } from './nats-server.ts';
import { type ProcessSpec, Supervised } from './process/supervised.ts';
import { removeOnExit } from './process/tether.ts';
import { type Programs, ensurePrograms } from './programs/ensure-programs.ts';
import { FaultProxy } from './proxy/fault-proxy.ts';

export interface ServersOptions {
  /** Where logs go, to outlast the servers. Default: a temporary folder, removed at the end. */
  readonly directory?: string | undefined;
}

/**
 * Owns a set of real servers and processes on loopback. `stop` ends them all; so does the end of
 * this process, by whatever signal.
 */
export class Servers {
  readonly programs: Programs;
  /** Holds a log file for each process, under `logs/`. */
  readonly directory: string;
  /** Signs the certificates of every control plane and proxy. */
  readonly authority: Authority;
  /** Holds data and credentials, and never outlasts the servers. */
  readonly #scratch = mkdtempSync(join(tmpdir(), 'keelson-'));
  readonly #dismissJanitor = removeOnExit(this.#scratch);
  readonly #processes = new Set<Supervised>();
  readonly #connections: { close(): void }[] = [];
  readonly #names = new Set<string>();
  #etcdUrl: Promise<string> | undefined;
  #stopped: Promise<void> | undefined;

  static async open({ directory }: ServersOptions = {}): Promise<Servers> {
    return new Servers(await ensurePrograms(), await Authority.create(), directory);
  }

  private constructor(programs: Programs, authority: Authority, directory: string | undefined) {
    this.programs = programs;
    this.authority = authority;
    this.directory = resolve(directory ?? this.#scratch);
    mkdirSync(join(this.directory, 'logs'), { recursive: true });
  }

  /** Starts a cluster. Clusters share one etcd, each under its own prefix. */
  async controlPlane(name: string, options: ControlPlaneOptions = {}): Promise<ControlPlane> {
    const directory = this.#folderFor(name);
    const etcdUrl = await (this.#etcdUrl ??= startEtcd(this, this.#folderFor('etcd')));
    const { authority } = this;
    const plane = await ControlPlane.start(this, {
      ...options,
      name,
      directory,
      etcdUrl,
      authority,
    });
    this.#connections.push(plane.api);
    return plane;
  }

  async nats(options: NatsOptions = {}): Promise<NatsServer> {
    return NatsServer.start(this, this.#folderFor(options.name ?? 'nats'), options);
  }

  /** A proxy in front of an API server. Its certificate comes from the same authority. */
  async faultProxy(upstream: Pick<ControlPlane, 'url' | 'ca'>): Promise<FaultProxy> {
    const serving = await this.authority.serverCertificate([loopback, 'localhost']);
    const proxy = await FaultProxy.start(upstream, serving);
    this.#connections.push(proxy);
    return proxy;
  }

  spawn(spec: ProcessSpec): Supervised {
    if (this.#stopped) throw new Error(`Cannot start ${spec.name}: the servers have been stopped.`);
    const logFile = join(this.directory, 'logs', `${spec.name.replaceAll('/', '-')}.log`);
    const child = new Supervised(spec, logFile);
    this.#processes.add(child);
    void child.exited.then(() => this.#processes.delete(child));
    return child;
  }

  /** Kills every process and removes their data. Safe to call again, and while servers start. */
  stop(): Promise<void> {
    return (this.#stopped ??= this.#stop());
  }

  async #stop(): Promise<void> {
    await Promise.all([...this.#processes].map((child) => child.kill()));
    for (const connection of this.#connections) connection.close();
    await rm(this.#scratch, { recursive: true, force: true, maxRetries: 3 });
    this.#dismissJanitor();
  }

  #folderFor(name: string): string {
    if (this.#names.has(name)) throw new Error(`A server named ${name} exists: pick another name.`);
    this.#names.add(name);
    return join(this.#scratch, 'servers', name);
  }
}
