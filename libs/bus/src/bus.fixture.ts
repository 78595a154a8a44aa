import { type NatsServer, Servers } from '@keelson/servers';
import { connect } from 'nats';
import { afterAll, beforeAll, type TestContext } from 'vitest';
import { connectBus } from './nats-bus.ts';
import { watchBus } from './state/watcher.ts';
import type { Description } from './wire/state.ts';

export const READY: Description = { health: 'Ready', reason: 'Enforced', message: 'All is well' };
export const DOWN: Description = { health: 'Failing', reason: 'IssuerMissing', message: 'Down' };

/** The stream as version 0.1.0 made it. */
export const RELEASED_STREAM = {
  name: 'KEELSON',
  description: "The state and heartbeats of Keelson's services",
  subjects: ['keelson.v1.*.state.>', 'keelson.v1.*.service.*'],
  storage: 'file',
  max_msgs_per_subject: 20,
  max_age: 86_400e9,
  max_msg_size: 256 * 1024,
  deny_delete: true,
  deny_purge: true,
  allow_direct: false,
  allow_rollup_hdrs: false,
};

export function useServers() {
  let servers: Servers;
  beforeAll(async () => void (servers = await Servers.open()), 600_000);
  afterAll(() => servers.stop());
  return () => servers;
}

export function recordingLog() {
  const warnings: string[] = [];
  const warn = (fields, message) => void warnings.push(`${message} ${JSON.stringify(fields)}`);
  return { warnings, log: { info() {}, warn } };
}

/** The objects of a cluster, in the shape of a cache that a test fills by hand. */
export function policies(initial: Record<string, Description | undefined> = {}) {
  const objects = new Map();
  const subscribers = new Set<(change) => void>();
  const cache = {
    kind: {
      apiVersion: 'kuadrant.io/v1',
      kind: 'TLSPolicy',
      plural: 'tlspolicies',
      namespaced: true,
    },
    problem: undefined as unknown,
    get: ({ name }) => objects.get(name),
    list: () => [...objects.values()],
    whenSynced: async () => {},
    subscribe(subscriber) {
      subscribers.add(subscriber);
      return () => subscribers.delete(subscriber);
    },
    set(name: string, status: Description | undefined, uid = `uid-${name}`) {
      objects.set(name, { metadata: { namespace: 'team', name, uid, generation: 1 }, status });
      for (const subscriber of subscribers) subscriber({ current: objects.get(name) });
    },
    delete(name: string) {
      const previous = objects.get(name);
      objects.delete(name);
      for (const subscriber of subscribers) subscriber({ previous });
    },
  };
  for (const [name, status] of Object.entries(initial)) cache.set(name, status);
  return cache;
}

/** Clients of one server that close when the test ends. */
export function clientsOf(nats: Pick<NatsServer, 'url'>, { onTestFinished }: TestContext) {
  const closing = <T extends { close(): Promise<void> }>(client: T): T => {
    onTestFinished(() => client.close());
    return client;
  };
  const join = async (clusterName: string, member = {}, options = {}) =>
    closing(await connectBus({ natsUrl: nats.url, clusterName, ...options }, member));
  const watch = async (options = {}) =>
    closing(await watchBus({ natsUrl: nats.url, ...options }, recordingLog().log));

  return {
    join,
    watch,
    raw: async (options = {}) => closing(await connect({ servers: nats.url, ...options })),
    async announce(clusterName: string, cache, member = {}, options = {}) {
      const bus = await join(
        clusterName,
        { service: 'tls-controller', heartbeatIntervalMs: 500, ...member },
        options,
      );
      bus.announce(cache, (policy: { status?: Description }) => policy.status);
      return bus;
    },
    /** What a newcomer finds on the bus, as `cluster/name: health`. */
    async latest(options = {}) {
      const watcher = await watchBus({ natsUrl: nats.url, ...options }, recordingLog().log);
      try {
        const rows = (await watcher.fleet()).resources();
        return Object.fromEntries(
          rows.map(({ resource, state }) => [`${resource.cluster}/${resource.name}`, state.health]),
        );
      } finally {
        await watcher.close();
      }
    },
    /** Every change since the stream was made, as `name: reason`, in a list that goes on growing. */
    async tap() {
      const lines: string[] = [];
      void (await watch()).tap(new Date(0), ({ resource, state }) => {
        lines.push(`${resource.name}: ${state.reason}`);
      });
      return lines;
    },
  };
}

export const patiently = { timeout: 60_000, interval: 100 };
