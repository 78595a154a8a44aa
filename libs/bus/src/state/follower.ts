import type { Follower, Observation } from '../bus.ts';
import type { Link } from '../connection/link.ts';
import type { BusMetrics } from '../metrics.ts';
import type { ResourceRef } from '../wire/state.ts';
import { Fleet } from './fleet.ts';
import { ensureStream } from './stream.ts';

const LIVENESS_CHECK_MS = 1000;
const MAX_SETTLE_MS = 5000;

interface Followed {
  readonly kind: string;
  readonly service: string;
  /** Our own cluster. */
  readonly cluster: string;
}

/** Follows one kind until the link closes. */
export class StateFollower implements Follower {
  readonly #followed: Followed;
  readonly #fleet: Fleet;
  readonly #listeners: ((resource?: ResourceRef) => void)[] = [];
  #mirroring = false;
  #liveness = '';

  readonly settled: Promise<void>;

  constructor(link: Link, followed: Followed, metrics: BusMetrics) {
    this.#followed = followed;
    this.#fleet = new Fleet({ kind: followed.kind, service: followed.service });
    this.settled = new Promise((settle) => {
      setTimeout(settle, MAX_SETTLE_MS).unref();
      void link.firstAttempt.then((error) => error && settle());
      void this.#follow(link, metrics, settle);
    });
  }

  get(ref: Parameters<Follower['get']>[0]): Observation {
    const { kind, service } = this.#followed;
    const { cluster = this.#followed.cluster, namespace, name } = ref;
    if (this.#fleet.isAlive({ cluster, service })) {
      const latest = this.#fleet.get({ cluster, kind, namespace, name });
      if (latest && this.#fleet.isCurrent(latest)) return { status: 'Known', state: latest.state };
      if (!latest && this.#fleet.missing({ cluster, service }) === 0) return { status: 'Absent' };
      return {
        status: 'Unknown',
        reason: 'StateNotCurrent',
        message: `NATS has denied or dropped state from ${service} on cluster ${cluster}; see that service's log`,
      };
    }
    return this.#mirroring
      ? {
          status: 'Unknown',
          reason: 'ServiceQuiet',
          message: `${service} on cluster ${cluster} is not sending heartbeats`,
        }
      : {
          status: 'Unknown',
          reason: 'BusUnavailable',
          message: `NATS is unavailable, so ${service} on cluster ${cluster} cannot be heard`,
        };
  }

  onChange(listener: (resource?: ResourceRef) => void): void {
    this.#listeners.push(listener);
  }

  async #follow(link: Link, metrics: BusMetrics, settle: () => void): Promise<void> {
    const timer = setInterval(() => this.#checkLiveness(), LIVENESS_CHECK_MS);
    await link.keep(`follow ${this.#followed.kind} state`, async (session) => {
      try {
        await ensureStream(session, link.log);
        await this.#fleet.mirror(session, (event) => {
          if (!event) {
            this.#mirroring = true;
            this.#checkLiveness({ force: true });
            settle();
          } else if (event.type === 'Unreadable') metrics.ignored.inc();
          else if (event.type === 'Heartbeat') this.#checkLiveness();
          else this.#notify(event.resource);
        });
      } finally {
        this.#mirroring = false;
      }
    });
    clearInterval(timer);
  }

  #checkLiveness({ force = false } = {}): void {
    const alive = this.#fleet.services().filter((service) => this.#fleet.isAlive(service));
    const liveness = JSON.stringify([
      this.#mirroring,
      ...alive.map((last) => {
        const { allStale, staleSubjects } = last.heartbeat;
        return [last.cluster, this.#fleet.missing(last) > 0, allStale, staleSubjects.toSorted()];
      }),
    ]);
    if (liveness === this.#liveness && !force) return;
    this.#liveness = liveness;
    this.#notify();
  }

  #notify(resource?: ResourceRef): void {
    for (const listener of this.#listeners) listener(resource);
  }
}
