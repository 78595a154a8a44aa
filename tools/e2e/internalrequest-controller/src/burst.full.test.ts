import { around } from '@keelson/servers';
import { expect, it } from 'vitest';
import { createRun, startRun, useWorld, writeStatus } from './world.fixture.ts';

const world = useWorld();

it('runs each request of a burst exactly once, though killed again and again', async () => {
  const namespace = await world.hub.createNamespace('tenant');
  await world.service.stop();
  const requests = await Promise.all(
    Array.from({ length: 30 }, (_, n) =>
      world.submit(
        { params: { standInResults: `{"result":"${n}"}` } },
        { namespace, name: `r${n}` },
      ),
    ),
  );
  for (const [side, moment, match] of [
    ['service', 'after', createRun],
    ['remote', 'after', { verb: 'patch', subresource: '' }],
    ['remote', 'before', writeStatus],
    ['remote', 'after', writeStatus],
    ['service', 'after', startRun],
    ['service', 'after', { verb: 'delete' }],
  ]) {
    const killed = new Promise((resolve) => {
      const kill = () => world.service.kill().then(resolve);
      world[side].proxy.inject(around({ [moment]: kill }), match);
    });
    await world.service.start({ waitUntilReady: false });
    await killed;
  }
  await world.service.start();

  for (const [n, request] of requests.entries()) {
    expect((await world.settled(request)).status.results).toEqual({ result: String(n) });
    expect(world.runsOf(request)).toHaveLength(1);
    expect(await world.storedRunsOf(request)).toEqual([]);
  }
});
