import { EventEmitter } from 'node:events';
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
import type { Dependency, Facts, Remit } from '../decisions/facts.ts';
import type { Policy } from '../policy-groups.ts';
import * as views from '../views.ts';
import { allWork, applyChange, trackChange, type Work } from './changes.ts';
import { graphOf } from './links.ts';
import type { GraphObject } from './nodes.ts';

type Watch = Pick<Cache, 'installed' | 'onStatusChange' | 'problem'>;

/** The graph of a cluster, kept in step with its caches on every replica. */
export class WatchedGraph {
  readonly graph = graphOf();
  readonly policies: readonly Cache<Stored<Policy>>[];
  readonly #cluster: Cluster;
  readonly #remit: Remit;
  readonly #watches: readonly Watch[];
  readonly #dependencies: [Dependency, Watch[]][];
  readonly #events = new EventEmitter<{ work: [Work] }>();
  readonly #sentStatus = new WeakMap<KubeObject, unknown>();

  constructor(cluster: Cluster, remit: Remit) {
    this.#cluster = cluster;
    this.#remit = remit;
    this.policies = remit.groups.map((group) => cluster.cache(views.policiesOf(group)));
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

    const caches = [
      gateways,
      ...certManager,
      ...this.policies,
      cluster.cache(views.listenerSets),
      cluster.cache(views.referenceGrants),
      cluster.cache(views.httpRoutes),
      cluster.cache(views.grpcRoutes),
      cluster.cache(views.namespaces),
    ];
    this.#watches = caches;
    for (const cache of caches) {
      cache.subscribe((change: Change<GraphObject>) => this.#follow(change));
    }
    this.#followDependencies();
  }

  facts(): Facts {
    return { ...this.#remit, graph: this.graph, missing: this.#missing(), nowMs: Date.now() };
  }

  /** Why the graph may be behind the cluster, while one of its watches is failing. */
  get problem(): Cache['problem'] {
    return this.#watches.find(({ problem }) => problem)?.problem;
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
   * Writes a status if it differs, and queues nothing for that write. A status that quotes an error
   * would otherwise cause the next attempt at once, and so defeat the backoff.
   */
  async writeStatus<T extends KubeObject & { status?: unknown }>(
    kind: Kind<T>,
    object: Stored<NoInfer<T>>,
    status: T['status'],
    call: CallOptions,
  ): Promise<void> {
    this.#sentStatus.set(object, status);
    const stored = await patchStatus(this.#cluster.client, kind, object, status, call);
    if (stored === object) this.#sentStatus.delete(object);
  }

  #missing(): Dependency[] {
    return this.#dependencies
      .filter(([, caches]) => caches.some(({ installed }) => !installed))
      .map(([dependency]) => dependency);
  }

  #follow(change: Change<GraphObject>): void {
    const { previous, current } = change;
    if (this.#events.listenerCount('work') === 0 || this.#isEcho(change)) {
      applyChange(this.graph, previous, current);
    } else {
      this.#events.emit('work', trackChange(this.graph, previous, current));
    }
  }

  #isEcho({ previous, current, own }: Change<GraphObject>): boolean {
    if (!current) return false;
    // The pass that creates a Certificate also reports on it.
    if (!previous) return own ?? false;
    // Judged by content, since the watch may bring a write back before its answer comes.
    if (!this.#sentStatus.has(previous) || specChanged(previous, current)) return false;
    return 'status' in current && jsonEqual(this.#sentStatus.get(previous), current.status);
  }

  #followDependencies(): void {
    let known = this.#missing();
    for (const cache of this.#dependencies.flatMap(([, caches]) => caches)) {
      cache.onStatusChange(() => {
        if (jsonEqual(known, this.#missing())) return;
        known = this.#missing();
        if (this.#events.listenerCount('work') > 0) this.#events.emit('work', allWork(this.graph));
      });
    }
  }
}
