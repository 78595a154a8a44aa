import { connectPeer } from '@keelson/testing';

/** Plays tls-controller on a cluster, with one policy. */
export async function announcePolicy(world, cluster, metadata) {
  const peer = await connectPeer(world.cluster, cluster, {
    service: 'tls-controller',
    heartbeatIntervalMs: 1000,
  });
  const listeners = [];
  let policy;
  const cache = {
    kind: { kind: 'TLSPolicy' },
    get: () => policy,
    list: () => (policy ? [policy] : []),
    whenSynced: async () => undefined,
    subscribe: (listener) => (listeners.push(listener), () => undefined),
  };
  peer.announce(cache, ({ description }) => description);
  return {
    close: () => peer.close(),
    set(description) {
      const previous = policy;
      policy = { metadata: { ...metadata, uid: 'policy', generation: 1 }, description };
      for (const listener of listeners) listener({ previous, current: policy });
    },
  };
}
