import { expect, it, onTestFinished, vi } from 'vitest';
import { pauseMs } from '../poller.ts';
import { answer, endpoint } from './endpoint.fixture.ts';
import { createProber } from './prober.ts';

function start() {
  const changed = [];
  const prober = createProber(() => undefined);
  prober.subscribe((key) => changed.push(key));
  onTestFinished(() => prober.stop());
  return { prober, changed };
}

const target = ({ url }, more?) => ({
  subject: 'one',
  urls: [url],
  intervalMs: 3_600_000,
  occasion: [],
  ...more,
});
const until = (check) => vi.waitUntil(check, { timeout: 30_000, interval: 5 });

it('hears from one instance while another is silent, and tells only of changes', async () => {
  const { prober, changed } = start();
  const silent = await endpoint(() => undefined);
  const healthy = await endpoint((response) => answer(response));
  expect(prober.follow('silent', target(silent)).answer).toBeUndefined();
  prober.follow('healthy', target(healthy, { intervalMs: 1 }));
  await until(() => healthy.requests > 3);
  expect(changed).toEqual(['healthy']);
});

it('asks again at once when a backend goes down, and keeps the old answer until then', async () => {
  const { prober, changed } = start();
  let database = 'ok';
  const server = await endpoint((response) => answer(response, database));
  const first = prober.follow('a', target(server));
  await until(() => changed.length === 1);
  expect(prober.follow('a', target(server))).toBe(first);
  database = 'failed';
  const down = target(server, { occasion: ['Database'] });
  expect(prober.follow('a', down).answer[0].result).toBe('Passed');
  await until(() => changed.length === 2);
  expect(prober.follow('a', down).answer[0].result).toBe('Failed');
});

it('sees a failed check recover without waiting out the interval', async () => {
  const { prober, changed } = start();
  const server = await endpoint((response) =>
    answer(response, server.requests === 1 ? 'failed' : 'ok'),
  );
  prober.follow('a', target(server));
  await until(() => changed.length === 2);
  expect(prober.follow('a', target(server)).answer[0].result).toBe('Passed');
});

it.each([
  [0, 30_000],
  [1, 2000],
  [3, 8000],
  [5, 30_000],
  [5000, 30_000],
])('after %i failed checks in a row, pauses for %i ms of a 30 s interval', (failures, ms) => {
  expect(pauseMs(30_000, failures)).toBe(ms);
});

it("never gives a resource its predecessor's answer", async () => {
  const { prober, changed } = start();
  const server = await endpoint((response) => answer(response));
  prober.follow('a', target(server));
  await until(() => changed.length === 1);
  expect(prober.follow('a', target(server, { subject: 'two' })).answer).toBeUndefined();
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
