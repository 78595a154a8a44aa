import { expect, it } from 'vitest';
import { clientsOf, patiently, policies, READY, useServers } from '../bus.fixture.ts';

const servers = useServers();

it('merges the changes of a restless resource into ten messages a second at most', async (context) => {
  const { announce, tap } = clientsOf(await servers().nats({ name: 'nats' }), context);
  const cache = policies({ a: READY });
  await announce('edge', cache);
  const lines = await tap();
  await expect.poll(() => lines, patiently).toHaveLength(1);

  const startedAt = performance.now();
  for (let change = 1; change <= 100; change++) {
    cache.set('a', { ...READY, reason: `Change${change}` });
    await new Promise((next) => setTimeout(next, 2));
  }
  await expect.poll(() => lines.at(-1), patiently).toBe('a: Change100');
  // A slow machine only raises this bound.
  expect(lines.length - 1).toBeLessThanOrEqual(2 + (performance.now() - startedAt) / 90);
});
