import { describe, expect, it } from 'vitest';
import { certificate, ready } from '../objects.fixture.ts';
import { WatchedGraph } from './watched-graph.ts';

const created = certificate('gw-web', 'web-tls', { generation: 1 });

/** A graph whose watch reports `current` while the answer to a create is still on its way. */
function graphThatHears(current) {
  const subscribers = {};
  const hear = (object) => subscribers.Certificate({ current: object });
  const cluster = {
    cache: ({ kind }) => ({
      installed: true,
      subscribe: (subscriber) => (subscribers[kind.kind] = subscriber),
      onStatusChange() {},
    }),
    client: { create: async () => hear(current) },
  };
  const watched = new WatchedGraph(cluster);
  const queued = [];
  watched.trigger('scopes')((key) => queued.push(key));
  return { watched, queued, hear };
}

describe('creating a Certificate', () => {
  it('puts it in the graph, and costs no second pass', async () => {
    const { watched, queued } = graphThatHears(created);
    await watched.createCertificate(created, {});
    expect(watched.graph.all.items()).toHaveLength(1);
    expect(queued).toEqual([]);
  });

  it.each([
    ['issued', { ...created, status: ready() }],
    ['edited', certificate('gw-web', 'other', { generation: 2 })],
  ])('queues a pass if it has been %s by the time it is first seen', async (_, current) => {
    const { watched, queued } = graphThatHears(current);
    await watched.createCertificate(created, {});
    expect(queued).toHaveLength(1);
  });

  it('hides no later Certificate of that name', async () => {
    const { watched, queued, hear } = graphThatHears(created);
    await watched.createCertificate(created, {});
    hear(created);
    expect(queued).toHaveLength(1);
  });
});
