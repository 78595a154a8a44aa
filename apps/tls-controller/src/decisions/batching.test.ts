import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { describePolicy } from '../announce.ts';
import { Model } from '../model.fixture.ts';
import { gateway, https, issuer, policy, routeFor } from '../objects.fixture.ts';
import { batchedNames } from './batching.ts';

const MINUTE_MS = 60_000;
const WEEK_MS = 7 * 24 * 60 * MINUTE_MS;

const any = https('any', ['tls'], '');
const routeHostnames = { allowedDomains: ['io'] };
const issued = () =>
  new Model(
    issuer(),
    gateway('gw', [any]),
    routeFor('a.io'),
    policy('p', 'gw', { routeHostnames }),
  ).issue();
const names = (model) => model.get('Certificate', 'gw-any')?.spec.dnsNames.join();

it('makes one change for a burst of routes, and is not enforced until then', () => {
  const model = issued()
    .apply(routeFor('b.io'))
    .wait(MINUTE_MS - 1)
    .apply(routeFor('c.io'));
  expect(describePolicy(model.get('TLSPolicy', 'p'))).toMatchObject({
    health: 'Progressing',
    message: expect.stringContaining('waits until 2030-01-01T00:01:00Z to add b.io, c.io'),
  });
  expect(model.writesOf(() => model.wait(1))).toEqual(['update gw-any']);
  expect(names(model)).toBe('a.io,b.io,c.io');
});

it('waits longer after each change, up to four hours, and starts over after a quiet day', () => {
  const model = issued();
  let added = 0;
  const minutesUntilAdded = () => {
    const name = `n${++added}.io`;
    let minutes = 0;
    for (model.apply(routeFor(name)); !names(model).includes(name); model.wait(MINUTE_MS))
      minutes++;
    return minutes;
  };
  expect(Array.from({ length: 6 }, minutesUntilAdded)).toEqual([1, 4, 16, 64, 240, 240]);
  model.wait(24 * 60 * MINUTE_MS);
  expect(Array.from({ length: 2 }, minutesUntilAdded)).toEqual([0, 1]);
});

it('issues nothing for a route that comes and goes, or goes and comes, within one wait', () => {
  const model = issued();
  const flap = () => {
    model.apply(routeFor('b.io')).remove(routeFor('b.io')).remove(routeFor('a.io')).settle();
    model.apply(routeFor('a.io')).wait(WEEK_MS);
  };
  expect(model.writesOf(flap)).toEqual([]);
});

it('keeps a Certificate whose last route has gone until a quiet day has passed, so no wait is lost', () => {
  const model = issued().remove(routeFor('a.io')).settle();
  expect(names(model.wait(24 * 60 * MINUTE_MS - 1))).toBe('a.io');
  expect(names(model.wait(1))).toBeUndefined();
});

it("does not hold back a listener's own hostname", () => {
  const model = issued().apply(gateway('gw', [any, https('web', ['tls'])]));
  expect(names(model)).toBe('a.io,web.example.com');
});

it('makes at most 47 changes in any week, however routes come and go', () => {
  const gap = fc.oneof(
    { weight: 8, arbitrary: fc.constant(0) },
    { weight: 1, arbitrary: fc.integer({ min: 1, max: 1500 }) },
  );
  let most = 0;
  const property = fc.property(fc.array(gap, { minLength: 100, maxLength: 100 }), (gaps) => {
    let [existing, nowMs] = [undefined, 0];
    const times = gaps.map((minutes, index) => {
      const request = { hostnames: [`n${index}.io`], fixed: [] };
      nowMs += minutes * MINUTE_MS;
      nowMs = batchedNames(request, existing, nowMs).pending?.dueMs ?? nowMs;
      const { dnsNames, stamp } = batchedNames(request, existing, nowMs);
      existing = { metadata: { annotations: stamp }, spec: { dnsNames } };
      return nowMs;
    });
    for (const start of times)
      most = Math.max(most, times.filter((at) => at >= start && at < start + WEEK_MS).length);
    expect(most).toBeLessThanOrEqual(47);
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
  expect(most).toBeGreaterThan(42);
});
