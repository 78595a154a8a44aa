import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { AuditedRequest, FaultProxy } from '@keelson/servers';
import { load } from 'js-yaml';
import type { SandboxCluster } from '../cluster.ts';
import type { Identity } from '../identity.ts';
import { commandOf, type PodSpec } from './pod.ts';
import { installRelease, mergeValues, podOf, type Release, type Values } from './release.ts';
import { Replica } from './replica.ts';
import { samplesOf, unservedSeries } from './samples.ts';

export interface InstallOptions {
  readonly chart: string;
  /** What the image would run. Leave it out for a release with no Deployment. */
  readonly bundle?: string;
  /** Default: the chart's name. */
  readonly release?: string;
  /** Default `keelson-system`. */
  readonly namespace?: string;
  /** If NATS runs, `nats.url` and `clusterName` are filled in. */
  readonly values?: Values;
  /** Reach this cluster through a fault proxy: a new one, or the one given. */
  readonly proxy?: boolean | FaultProxy;
  /** Added to the process, and not to the Deployment. */
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Default true. */
  readonly start?: boolean;
}

/** A Helm release whose Deployment runs as local processes, under its own ServiceAccount. */
export class Service {
  /** `<cluster>-<release>`, which also names its log. */
  readonly name: string;
  readonly release: Release;
  readonly #cluster: SandboxCluster;
  readonly #options: InstallOptions;
  readonly #launched: Replica[] = [];
  #values: Values;
  #workload: { pod: PodSpec; identity: Identity } | undefined;
  #podUid = randomUUID();
  #replica: Replica | undefined;

  constructor(cluster: SandboxCluster, options: InstallOptions) {
    const { chart, release = basename(chart), namespace = 'keelson-system', values = {} } = options;
    const bus = cluster.natsUrl && { clusterName: cluster.name, nats: { url: cluster.natsUrl } };
    this.name = `${cluster.name}-${release}`;
    this.release = { chart: resolve(chart), name: release, namespace };
    this.#cluster = cluster;
    this.#options = options;
    this.#values = mergeValues(bus || {}, values);
  }

  /** The one that `start` made last. */
  get replica(): Replica {
    if (!this.#replica) throw new Error(`${this.name} has not been started.`);
    return this.#replica;
  }

  get proxy(): FaultProxy {
    const { proxy } = this.#installed.identity;
    if (!proxy) throw new Error(`${this.name} has no proxy: install it with \`proxy: true\`.`);
    return proxy;
  }

  /** Installs or upgrades the release, and leaves the processes alone. */
  async deploy(values: Values = {}): Promise<void> {
    const merged = mergeValues(this.#values, values);
    await installRelease(this.#cluster, this.release, merged);
    this.#values = merged;
    const pod = await podOf(this.#cluster, this.release);
    this.#workload = pod && {
      pod,
      identity: await this.#cluster.connectAs({
        namespace: this.release.namespace,
        serviceAccount: pod.serviceAccountName,
        proxy: this.#workload?.identity.proxy ?? this.#options.proxy,
      }),
    };
  }

  /** Lays these values over the earlier ones, and restarts the service. */
  async upgrade(values: Values = {}): Promise<void> {
    await this.deploy(values);
    if (this.#replica) await this.restart();
  }

  /** `samePod` is the kubelet restarting a container that has exited. Otherwise it is a new pod. */
  async start({ waitUntilReady = true, samePod = false } = {}): Promise<Replica> {
    const dead = this.#launched.filter(({ process }) => !process.running);
    for (const { process } of dead) this.#cluster.watchdog.release(process);
    if (!samePod) this.#podUid = randomUUID();
    this.#replica = await this.#launch(this.#podUid);
    if (waitUntilReady) await this.#awaitReady(this.#replica);
    return this.#replica;
  }

  async addReplica(): Promise<Replica> {
    const replica = await this.#launch(randomUUID());
    await this.#awaitReady(replica);
    return replica;
  }

  /** Sends SIGTERM to every replica. Gives the exit code of `replica`. */
  async stop(): Promise<number | null> {
    await Promise.all(this.#launched.map((replica) => replica.stop()));
    return (await this.#replica?.exited)?.code ?? null;
  }

  /** Sends SIGKILL to every replica. The Lease stays held until it expires. */
  async kill(): Promise<void> {
    await Promise.all(this.#launched.map((replica) => replica.kill()));
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Of every process so far. */
  logs(): string {
    return this.#launched.map((replica) => replica.logs()).join('');
  }

  metrics(): Promise<string> {
    return this.replica.metrics();
  }

  metric(name: string, labels?: Record<string, string>): Promise<number> {
    return this.replica.metric(name, labels);
  }

  requests(): Promise<AuditedRequest[]> {
    return this.#installed.identity.requests();
  }

  /** Without Leases and Events. */
  writes(): Promise<AuditedRequest[]> {
    return this.#installed.identity.writes();
  }

  /** The series that the chart's alerts select and the service does not serve just now. */
  async unservedAlertMetrics(): Promise<string[]> {
    const rules = load(readFileSync(join(this.release.chart, 'alerts.yaml'), 'utf8'));
    return unservedSeries(rules as { expr: string }[], samplesOf(await this.metrics()));
  }

  get #installed(): { pod: PodSpec; identity: Identity } {
    if (!this.#workload) throw new Error(`The release of ${this.name} has no Deployment.`);
    return this.#workload;
  }

  async #launch(podUid: string): Promise<Replica> {
    const { bundle, args = [], env } = this.#options;
    if (!bundle || !existsSync(bundle)) {
      throw new Error(`${this.name} has no bundle at ${String(bundle)}: build it first.`);
    }
    const { pod, identity } = this.#installed;
    const cluster = this.#cluster;
    const directory = mkdtempSync(join(dirname(cluster.kubeconfig), 'pod-'));
    const podName = `${this.release.name}-${basename(directory).toLowerCase()}`;
    const { namespace } = this.release;
    const command = await commandOf(pod, { cluster, namespace, podName, podUid, directory });
    const earlier = this.#launched.length;
    const replica = await Replica.launch(cluster, {
      name: earlier === 0 ? this.name : `${this.name}-${earlier + 1}`,
      bundle: resolve(bundle),
      args: [...command.args, ...args],
      env: { KUBECONFIG: identity.kubeconfigFile, ...command.env, ...env },
    });
    this.#launched.push(replica);
    return replica;
  }

  /** The caller hears of a failed start, so it need not fail later waits as well. */
  async #awaitReady(replica: Replica): Promise<void> {
    try {
      await replica.ready();
    } catch (error) {
      await replica.kill();
      throw error;
    }
  }
}
