import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { freePort, loopback } from '../free-port.ts';
import type { Host } from '../host.ts';
import { type RunOptions, run } from '../process/run.ts';
import type { Supervised } from '../process/supervised.ts';
import { prepareApiServer } from './api-server-flags.ts';
import { type AuditedRequest, readAuditLog } from './audit.ts';
import type { Authority, KeyPair } from './authority.ts';
import { type CrdSource, installCrds } from './crds.ts';
import { type KubeconfigContext, writeKubeconfig } from './kubeconfig.ts';
import { ApiFailure, RawApi } from './raw-api.ts';

export interface ControlPlaneOptions {
  /** Keep the audit log that `requestsBy` reads. Default true. */
  readonly audit?: boolean | undefined;
  /** More flags for kube-apiserver. */
  readonly flags?: readonly string[] | undefined;
}

interface Settings extends ControlPlaneOptions {
  readonly name: string;
  readonly directory: string;
  readonly etcdUrl: string;
  readonly authority: Authority;
}

export const defaultControllers = [
  'garbage-collector-controller',
  'namespace-controller',
  'deployment-controller',
  'replicaset-controller',
  'statefulset-controller',
  'daemonset-controller',
  'job-controller',
  'clusterrole-aggregation-controller',
];

// Go collects garbage half as often: less CPU for more memory.
const goEnv = { GOGC: '200' };

/** A real kube-apiserver with RBAC, and its controller manager on request. It has no nodes. */
export class ControlPlane {
  readonly name: string;
  readonly url: string;
  /** The certificate authority that the server's certificate comes from, in PEM. */
  readonly ca: string;
  readonly caFile: string;
  readonly adminToken = randomBytes(24).toString('hex');
  /** The path of an administrator's kubeconfig. */
  readonly kubeconfig: string;
  /** An administrator's client. */
  readonly api: RawApi;
  readonly #host: Host;
  readonly #settings: Settings;
  readonly #auditLog: string | undefined;
  readonly #flags: readonly string[];
  #process: Supervised;

  static async start(host: Host, settings: Settings): Promise<ControlPlane> {
    const hosts = [loopback, '::1', 'localhost', 'kubernetes.default.svc'];
    const serving = await settings.authority.serverCertificate(hosts);
    const plane = new ControlPlane(host, settings, await freePort(), serving);
    await plane.#ready();
    return plane;
  }

  private constructor(host: Host, settings: Settings, port: number, serving: KeyPair) {
    const { name, directory, etcdUrl, authority, audit = true, flags = [] } = settings;
    this.#host = host;
    this.#settings = settings;
    this.name = name;
    this.url = `https://${loopback}:${port}`;
    this.ca = authority.cert;
    this.caFile = join(directory, 'ca.crt');
    this.#auditLog = audit ? join(directory, 'audit.log') : undefined;

    mkdirSync(directory, { recursive: true });
    writeFileSync(this.caFile, this.ca);
    const { caFile, adminToken } = this;
    const auditLog = this.#auditLog;
    this.#flags = [
      ...prepareApiServer({
        name,
        directory,
        port,
        etcdUrl,
        caFile,
        serving,
        adminToken,
        auditLog,
      }),
      ...flags,
    ];
    this.kubeconfig = this.writeKubeconfig('admin.kubeconfig', { token: adminToken });
    this.api = new RawApi({ server: this.url, ca: this.ca, token: adminToken });
    this.#process = this.#spawn();
  }

  /** The kube-apiserver. */
  get process(): Supervised {
    return this.#process;
  }

  /** Runs kubectl as an administrator, and returns what it printed. */
  kubectl(args: readonly string[], options?: RunOptions): Promise<string> {
    return this.#runTool(this.#host.programs.kubectl, args, options);
  }

  /** Runs helm as an administrator, and returns what it printed. */
  helm(args: readonly string[], options?: RunOptions): Promise<string> {
    return this.#runTool(this.#host.programs.helm, args, options);
  }

  /** Applies CRDs, and waits until their kinds are served. */
  installCrds(sources: readonly CrdSource[]): Promise<void> {
    return installCrds(this.api, sources);
  }

  /** Does nothing if the namespace exists. */
  async createNamespace(name: string): Promise<void> {
    try {
      await this.api.post('/api/v1/namespaces', { metadata: { name } });
    } catch (error) {
      if (!(error instanceof ApiFailure && error.status === 409)) throw error;
    }
  }

  /** Install CRDs first: the garbage collector takes up to 30 s to notice a later one. */
  async startControllerManager(controllers = defaultControllers): Promise<Supervised> {
    const manager = this.#host.spawn({
      name: `${this.name}-controller-manager`,
      command: this.#host.programs['kube-controller-manager'],
      args: [
        `--kubeconfig=${this.kubeconfig}`,
        `--controllers=${controllers.join(',')}`,
        '--leader-elect=false',
        '--secure-port=0',
        '--kube-api-qps=500',
        '--kube-api-burst=1000',
      ],
      env: goEnv,
    });
    await manager.waitFor(`${manager.name} has started`, () =>
      manager.log().includes('Started controller'),
    );
    return manager;
  }

  /** A new token, good for 30 days, of a ServiceAccount that exists. */
  async serviceAccountToken(namespace: string, name: string): Promise<string> {
    const { status } = await this.api.post<{ status: { token: string } }>(
      `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`,
      { spec: { expirationSeconds: 30 * 24 * 3600 } },
    );
    return status.token;
  }

  clientCertificate(user: string, groups?: readonly string[]): Promise<KeyPair> {
    return this.#settings.authority.clientCertificate(user, groups);
  }

  /** Writes a kubeconfig for this cluster among its files, and returns the path. */
  writeKubeconfig(fileName: string, context: Partial<KubeconfigContext>): string {
    const { name = this.name, server = this.url, ca = this.ca } = context;
    const path = resolve(this.#settings.directory, fileName);
    return writeKubeconfig(path, [{ ...context, name, server, ca }]);
  }

  /** Every request of a ServiceAccount that has been answered, refusals too, oldest first. */
  async requestsBy(namespace: string, serviceAccount: string): Promise<AuditedRequest[]> {
    if (!this.#auditLog) throw new Error(`${this.name} was started without an audit log.`);
    return readAuditLog(this.#auditLog, `system:serviceaccount:${namespace}:${serviceAccount}`);
  }

  /** Kills the API server. What it stored stays in etcd. */
  async kill(): Promise<void> {
    await this.#process.kill();
    this.api.close();
  }

  /** Kills the API server if it runs, and starts it on the same port. */
  async restart(): Promise<void> {
    await this.kill();
    this.#process = this.#spawn();
    await this.#ready();
  }

  #spawn(): Supervised {
    const command = this.#host.programs['kube-apiserver'];
    const name = `${this.name}-apiserver`;
    return this.#host.spawn({ name, command, args: this.#flags, env: goEnv });
  }

  async #ready(): Promise<void> {
    await this.#process.waitFor(
      `the API server of ${this.name} is ready`,
      async () => (await this.api.get('/readyz')) && this.api.get('/api/v1/namespaces/default'),
      { timeoutMs: 170_000 },
    );
  }

  // The user's own kubeconfig, caches and Helm settings are neither read nor written.
  #runTool(command: string, args: readonly string[], options: RunOptions = {}): Promise<string> {
    const home = join(this.#settings.directory, 'tools');
    const helmSettings = Object.keys(process.env).filter((name) => name.startsWith('HELM_'));
    const env = {
      ...Object.fromEntries(helmSettings.map((name) => [name, undefined])),
      KUBECONFIG: this.kubeconfig,
      KUBECACHEDIR: home,
      KUBERC: 'off',
      HELM_CACHE_HOME: home,
      HELM_CONFIG_HOME: home,
      HELM_DATA_HOME: home,
      ...options.env,
    };
    return run(command, args, { ...options, env });
  }
}
