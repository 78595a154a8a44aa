import { connectBus, type Description } from '@keelson/bus';
import type { Servers } from '@keelson/servers';
import type { TestContext } from 'vitest';
import { keelsonFor } from '../keelson.fixture.ts';

export const READY = {
  health: 'Ready',
  reason: 'Ready',
  message: 'GitLab 18.9.1 is ready',
} as const;
export const DOWN = { health: 'Failing', reason: 'GitalyDown', message: 'No storage' } as const;

/** A NATS server, the command pointed at it, and a way to speak there as a cluster's gitlab-status. */
export async function startFleet(servers: Servers, context: TestContext) {
  const nats = await servers.nats({ name: `nats-${context.task.id}` });

  async function cluster(clusterName: string, heartbeatIntervalMs = 10_000) {
    const bus = await connectBus(
      { natsUrl: nats.url, clusterName },
      { service: 'gitlab-status', heartbeatIntervalMs },
    );
    context.onTestFinished(() => bus.close());
    const objects = new Map();
    let notify;
    const cache = {
      kind: { kind: 'GitLab' },
      get: ({ name }) => objects.get(name),
      list: () => [...objects.values()],
      whenSynced: async () => {},
      subscribe: (subscriber) => ((notify = subscriber), () => {}),
    };
    bus.announce(cache, ({ status }) => status);
    return {
      close: () => bus.close(),
      set(name: string, status: Description | undefined) {
        const current = { metadata: { namespace: 'gitlab', name, uid: name }, status };
        if (status) objects.set(name, current);
        else objects.delete(name);
        notify?.({ current });
      },
    };
  }
  return { nats, cluster, ...keelsonFor(context, { KEELSON_NATS_URL: nats.url }) };
}
