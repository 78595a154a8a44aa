import { EventEmitter } from 'node:events';
import { Certificate } from '@keelson/api-cert-manager';
import {
  type Cache,
  type CallOptions,
  type Change,
  type Cluster,
  jsonEqual,
  type Kind,
  type KubeObject,
  patchStatus,
  type Stored,
} from '@keelson/kube';
import { specChanged, type Trigger } from '@keelson/operator';
import type { Dependency, Facts } from '../decisions/acceptance.ts';
import * as views from '../views.ts';
import { allWork, applyChange, trackChange, type Work } from './changes.ts';
import { graphOf } from './links.ts';
import { idOf, type GraphObject } from './nodes.ts';

/** The graph of a cluster, kept in step with its caches on every replica. */
export class WatchedGraph implements Facts {
  readonly graph = graphOf();
  readonly #cluster: Cluster;
  readonly #dependencies: [Dependency, Pick<Cache, 'installed' | 'onStatusChange'>[]][];
  readonly #events = new EventEmitter<{ work: [Work] }>();
  readonly #sentStatus = new WeakMap<KubeObject, unknown>();
  readonly #creating = new Set<string>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    const gateways = cluster.cache(views.gateways);
    const certManager = [
      cluster.cache(views.certificates),
      cluster.cache(views.issuers),
      cluster.cache(views.clusterIssuers),
    ];
    this.#dependencies = [
      ['Gateway API', [gateways]],
      ['Cert Manager', certManager],
    ];

    const others = [
      cluster.cache(views.policies),
      cluster.cache(views.listenerSets),
      cluster.cache(views.httpRoutes),
      cluster.cache(views.grpcRoutes),
    ];
    for (const cache of [gateways, ...certManager, ...others]) {
      cache.subscribe((change: Change<GraphObject>) => this.#follow(change));
    }
    this.#followDependencies();
  }

  get missing(): Dependency[] {
    return this.#dependencies
      .filter(([, caches]) => caches.some(({ installed }) => !installed))
      .map(([dependency]) => dependency);
  }

  /** Queues every key of one sort at the start, and from then on those that a change touches. */
  trigger(sort: keyof Work): Trigger {
    return (enqueue) => {
      for (const key of allWork(this.graph)[sort]) enqueue(key, { initial: true });
      const listener = (work: Work): void => work[sort].forEach((key) => enqueue(key));
      this.#events.on('work', listener);
      return () => this.#events.off('work', listener);
    };
  }

  /**
   * Queues nothing for the new Certificate, since the pass that creates it also reports on it.
   * If someone else's gets there first, this call fails, and that brings the next pass.
   */
  async createCertificate(certificate: Certificate, call: CallOptions): Promise<Certificate> {
    const id = idOf(Certificate, certificate.metadata);
    this.#creating.add(id);
    try {
      return await this.#cluster.client.create(Certificate, certificate, call);
    } finally {
      this.#creating.delete(id);
    }
  }

  /**
   * Writes a status if it differs, and queues nothing for that write. A status that quotes an error
   * would otherwise cause the next attempt at once, and so defeat the backoff.
   */
  async writeStatus<T extends KubeObject & { status?: unknown }>(
    kind: Kind<T>,
    object: Stored<NoInfer<T>>,
    status: T['status'],
    call: CallOptions,
  ): Promise<void> {
    if (jsonEqual(object.status ?? {}, status ?? {})) return;
    this.#sentStatus.set(object, status);
    await patchStatus(this.#cluster.client, kind, object, status, call);
  }

  #follow({ previous, current }: Change<GraphObject>): void {
    if (this.#events.listenerCount('work') === 0 || this.#isEcho(previous, current)) {
      applyChange(this.graph, previous, current);
    } else {
      this.#events.emit('work', trackChange(this.graph, previous, current));
    }
  }

  /** Judged by content, since the watch may bring a write back before its answer comes. */
  #isEcho(previous: GraphObject | undefined, current: GraphObject | undefined): boolean {
    if (!current) return false;
    const status = 'status' in current ? current.status : undefined;
    if (!previous) {
      const isUntouched = status === undefined && current.metadata.generation === 1;
      return isUntouched && this.#creating.has(idOf(current, current.metadata));
    }
    if (!this.#sentStatus.has(previous)) return false;
    return !specChanged(previous, current) && jsonEqual(this.#sentStatus.get(previous), status);
  }

  #followDependencies(): void {
    let known = this.missing;
    for (const cache of this.#dependencies.flatMap(([, caches]) => caches)) {
      cache.onStatusChange(() => {
        if (jsonEqual(known, this.missing)) return;
        known = this.missing;
        if (this.#events.listenerCount('work') > 0) this.#events.emit('work', allWork(this.graph));
      });
    }
  }
}
