import { setMaxListeners } from 'node:events';
import { Cluster, type Kind, type KubeObject, loadConnection, type Stored } from '@keelson/kube';
import {
  type ControlPlane,
  defaultControllers,
  type RunOptions,
  type Servers,
  type Supervised,
} from '@keelson/servers';
import type { Logger } from '@keelson/tasks';
import { Admin } from './admin.ts';
import { connectAs, type Identity, type IdentityOptions } from './identity.ts';
import { Loop, type Reaction } from './loop.ts';
import { type Scope, selectorOf } from './selector.ts';
import { type InstallOptions, Service } from './service/service.ts';
import type { Watchdog } from './watchdog.ts';

/** What the clusters of one sandbox share. */
export interface Surroundings {
  readonly servers: Servers;
  readonly watchdog: Watchdog;
  readonly logger: Logger;
  readonly natsUrl: string | undefined;
}

/** One real control plane, with the services and stand-ins that run against it. */
export class SandboxCluster extends Admin {
  readonly plane: ControlPlane;
  readonly servers: Servers;
  readonly watchdog: Watchdog;
  readonly natsUrl: string | undefined;
  /** The path of an administrator's kubeconfig. */
  readonly kubeconfig: string;
  /** Aborts when the sandbox stops. */
  readonly signal: AbortSignal;
  readonly services: Service[] = [];
  /** Other processes whose logs explain a failure. */
  readonly programs: { readonly process: Supervised }[] = [];
  readonly #logger: Logger;
  readonly #caches: Cluster;
  readonly #stopping: AbortController;
  readonly #cleanUps: (() => unknown)[] = [];
  readonly #controllers = new Set<string>();
  #namespaces = 0;

  constructor(plane: ControlPlane, { servers, watchdog, logger, natsUrl }: Surroundings) {
    const stopping = new AbortController();
    const caches = new Cluster(loadConnection({ path: plane.kubeconfig }), {
      logger,
      fieldManager: 'sandbox',
    });
    super(plane.name, caches.client, () => AbortSignal.any([stopping.signal, watchdog.signal]));
    this.plane = plane;
    this.servers = servers;
    this.watchdog = watchdog;
    this.natsUrl = natsUrl;
    this.kubeconfig = plane.kubeconfig;
    this.signal = stopping.signal;
    this.#logger = logger.child({ cluster: plane.name });
    this.#caches = caches;
    this.#stopping = stopping;
    setMaxListeners(0, stopping.signal);
    caches.start();
  }

  /** Installs a chart with Helm and, given its bundle, runs the Deployment as a local process. */
  async install(options: InstallOptions): Promise<Service> {
    const service = new Service(this, options);
    this.services.push(service);
    await service.deploy();
    if (options.bundle && options.start !== false) await service.start();
    return service;
  }

  /**
   * Starts those that are not running yet. Call it after the installs: the garbage collector takes
   * up to 30 s to notice a later CRD.
   */
  async startControllers(controllers = defaultControllers): Promise<void> {
    const missing = controllers.filter((name) => !this.#controllers.has(name));
    if (missing.length === 0) return;
    for (const name of missing) this.#controllers.add(name);
    this.watchdog.guard(await this.plane.startControllerManager(missing));
  }

  connectAs(options: IdentityOptions): Promise<Identity> {
    return connectAs(this, options);
  }

  /** Returns a name that no earlier call has. */
  async createNamespace(prefix = 'test'): Promise<string> {
    const name = `${prefix}-${++this.#namespaces}`;
    await this.ensureNamespace(name);
    return name;
  }

  ensureNamespace(name: string): Promise<void> {
    return this.plane.createNamespace(name);
  }

  kubectl(args: readonly string[], options?: RunOptions): Promise<string> {
    return this.plane.kubectl(args, options);
  }

  helm(args: readonly string[], options?: RunOptions): Promise<string> {
    return this.plane.helm(args, options);
  }

  /** Starts a stand-in's loop over one kind, once the existing objects are known. */
  async react<T extends KubeObject>(
    standIn: string,
    kind: Kind<T>,
    reaction: Reaction<Stored<T>>,
    options: Scope & { readonly onDelete?: Reaction<Stored<T>> } = {},
  ): Promise<Loop<Stored<T>>> {
    const namespaces = options.namespace ? [options.namespace] : undefined;
    const cache = this.#caches.cache({ kind, namespaces, selector: selectorOf(options) });
    await this.until(`${this.name} lists ${kind.plural} for ${standIn}`, () => cache.synced);
    const loop = new Loop(cache, this.#logger.child({ standIn }), reaction, options.onDelete);
    this.onStop(() => loop.stop());
    return loop;
  }

  onStop(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  /** Called by the sandbox, which ends the processes. */
  async close(): Promise<void> {
    this.#stopping.abort(new Error('the sandbox has stopped'));
    await Promise.allSettled(this.#cleanUps.splice(0).map(async (cleanUp) => await cleanUp()));
    await this.#caches.stop();
    this.client.close();
  }
}
