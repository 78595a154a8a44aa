import { fileURLToPath } from 'node:url';
import { it } from 'vitest';
import { clientsOf, DOWN, patiently, policies, READY, useServers } from '../bus.fixture.ts';

const servers = useServers();
const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

it("the manual's own tap prints earlier and live changes", async (context) => {
  const nats = await servers().nats();
  const { announce, latest } = clientsOf(nats, context);
  const cache = policies({ 'git.example.com': READY });
  await announce('edge-1', cache);
  await context.expect.poll(latest, patiently).toEqual({ 'edge-1/git.example.com': 'Ready' });

  const args = [pathOf('../../../../docs/examples/nats/tap.mjs'), nats.url, pathOf('../../proto')];
  const tap = servers().spawn({ name: 'tap', command: process.execPath, args });
  await tap.waitFor('it prints the earlier change', () => tap.log().includes(READY.reason));
  cache.set('git.example.com', DOWN);
  await tap.waitFor('it prints the live change', () => tap.log().includes(DOWN.reason));

  const resource = { cluster: 'edge-1', kind: 'TLSPolicy', resource: 'team/git.example.com' };
  context
    .expect(
      tap
        .log()
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    )
    .toMatchObject([
      { ...resource, health: 'HEALTH_READY', generation: 1 },
      { ...resource, health: 'HEALTH_FAILING', message: DOWN.message },
    ]);
});
