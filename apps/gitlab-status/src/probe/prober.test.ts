import { expect, it, onTestFinished, vi } from 'vitest';
import { answer, endpoint } from './endpoint.fixture.ts';
import { Prober } from './prober.ts';

function start() {
  const changed = [];
  const prober = new Prober(() => undefined);
  prober.subscribe((key) => changed.push(key));
  onTestFinished(() => prober.stop());
  return { prober, changed };
}

const target = ({ url }, more?) => ({
  instance: 'one',
  urls: [url],
  intervalMs: 3_600_000,
  backendsDown: [],
  ...more,
});
const until = (check) => vi.waitUntil(check, { timeout: 30_000, interval: 5 });

it('hears from one instance while another is silent, and tells only of changes', async () => {
  const { prober, changed } = start();
  const silent = await endpoint(() => undefined);
  const healthy = await endpoint((response) => answer(response));
  expect(prober.follow('silent', target(silent)).checks).toBeUndefined();
  prober.follow('healthy', target(healthy, { intervalMs: 1 }));
  await until(() => healthy.requests > 3);
  expect(changed).toEqual(['healthy']);
});

it('asks again at once when a backend comes back, and keeps the old answer until then', async () => {
  const { prober, changed } = start();
  let database = 'failed';
  const server = await endpoint((response) => answer(response, database));
  const down = target(server, { backendsDown: ['Database'] });
  prober.follow('a', down);
  await until(() => changed.length === 1);
  prober.follow('a', down);
  database = 'ok';
  expect(prober.follow('a', target(server)).checks[0].result).toBe('Failed');
  await until(() => changed.length === 2);
  expect(prober.follow('a', target(server)).checks[0].result).toBe('Passed');
  expect(server.requests).toBe(2);
});

it("never gives a resource its predecessor's answer", async () => {
  const { prober, changed } = start();
  const server = await endpoint((response) => answer(response));
  prober.follow('a', target(server));
  await until(() => changed.length === 1);
  expect(prober.follow('a', target(server, { instance: 'two' })).checks).toBeUndefined();
});

it('hangs up on an instance that is forgotten', async () => {
  const { prober, changed } = start();
  const server = await endpoint(() => undefined);
  prober.follow('a', target(server));
  await until(() => server.open === 1);
  prober.forget('a');
  await until(() => server.open === 0);
  expect(changed).toEqual([]);
});
