import type { Stored } from '@keelson/kube';
import { within } from '@keelson/tasks';
import { Registry } from 'prom-client';
import type { AnnouncedCache, Bus, CallTarget, Describe, Follower, Handler } from './bus.ts';
import type { CallError } from './calls/call-error.ts';
import { call } from './calls/call.ts';
import { checkGate, type Method } from './calls/methods.ts';
import { serve } from './calls/serve.ts';
import { Link } from './connection/link.ts';
import { type BusOptions, clusterNameOf } from './connection/options.ts';
import { type BusMetrics, busMetrics } from './metrics.ts';
import { Announcer, type Speaker } from './state/announcer.ts';
import { cacheSource } from './state/cache-source.ts';
import { StateFollower } from './state/follower.ts';

/** The process that is on the bus. */
interface Member extends Omit<Speaker, 'cluster'> {
  readonly registry: Registry;
  /** Runs a task once this process leads, with a signal that aborts when it stops leading. */
  whileLeading(task: (signal: AbortSignal) => Promise<void>): void;
  /** Runs a task once this process can answer calls, with a signal that aborts at shutdown. */
  whileRunning(task: (signal: AbortSignal) => Promise<void>): void;
}

export class NatsBus implements Bus {
  readonly cluster: string;
  readonly link: Link;
  readonly #member: Member;
  readonly #metrics: BusMetrics;
  readonly #listening: Promise<void>[] = [];
  #announcing = false;

  constructor(options: BusOptions, member: Member) {
    this.cluster = clusterNameOf(options);
    this.link = new Link(options, `${member.service} on ${this.cluster}`, member.log);
    this.#member = member;
    this.#metrics = busMetrics(member.registry, () => this.link.session !== undefined);
  }

  announce<T extends Stored>(
    cache: AnnouncedCache<T>,
    describe: Describe<T>,
    isCurrent = (): boolean => true,
  ): void {
    if (this.#announcing) throw new Error('A service announces one kind, under one heartbeat');
    this.#announcing = true;
    this.#member.whileLeading((leading) =>
      within([leading, this.link.signal], async (signal) => {
        // An unfilled cache would look as if every resource had been deleted.
        await cache.whenSynced({ signal }).catch(() => undefined);
        const announcer = new Announcer(
          cacheSource(cache, describe, { ...this.#member, isCurrent }),
          { ...this.#member, cluster: this.cluster },
          this.#metrics,
        );
        const unsubscribe = cache.subscribe(({ current, previous }) => {
          const object = current ?? previous;
          if (object) announcer.changed(object.metadata);
        });
        await this.link.keep('announce state', (session) => announcer.run(session), signal);
        unsubscribe();
      }),
    );
  }

  follow(kind: string, service = checkGate[kind as keyof typeof checkGate].service): Follower {
    const followed = { kind, service, cluster: this.cluster };
    return new StateFollower(this.link, followed, this.#metrics);
  }

  serve<Request, Response>(
    method: Method<Request, Response>,
    handler: Handler<Request, Response>,
  ): void {
    const { log } = this.#member;
    const endpoint = { cluster: this.cluster, method, handler, log, metrics: this.#metrics };
    this.#listening.push(
      new Promise((listening) => {
        this.#member.whileRunning((signal) =>
          this.link.keep(
            `serve ${method.name}`,
            (session) => serve(session, endpoint, listening),
            signal,
          ),
        );
      }),
    );
  }

  async call<Request, Response>(
    method: Method<Request, Response>,
    request: Request,
    target: CallTarget,
  ): Promise<Response> {
    await this.link.firstAttempt;
    const caller = { cluster: this.cluster, service: this.#member.service };
    const count = (result: string): void =>
      this.#metrics.calls.inc({ method: method.name, result });
    try {
      const response = await call(this.link.session, caller, { method, request, target });
      count('Answered');
      return response;
    } catch (error) {
      if (!target.signal?.aborted) count((error as CallError).reason);
      throw error;
    }
  }

  /** Resolves once NATS has taken the subscription of every method that is served. */
  async listening(): Promise<void> {
    await Promise.all(this.#listening);
  }

  close(): Promise<void> {
    return this.link.close();
  }
}

type BusClient = Bus & Pick<NatsBus, 'listening' | 'close'>;

/** Joins the bus from outside an operator. Throws if NATS cannot be reached now; later it redials. */
export async function connectBus(
  options: BusOptions,
  member: Partial<
    Pick<Member, 'service' | 'log' | 'heartbeatIntervalMs' | 'repeatIntervalMs'>
  > = {},
): Promise<BusClient> {
  const untilClosed = (task: (signal: AbortSignal) => Promise<void>): void =>
    void task(bus.link.signal);
  const bus: NatsBus = new NatsBus(options, {
    service: 'cli',
    version: '',
    log: { info: () => undefined, warn: () => undefined },
    registry: new Registry(),
    whileLeading: untilClosed,
    whileRunning: untilClosed,
    ...member,
  });
  await bus.link.connectedOrClosed();
  return bus;
}
