import { expect, it } from 'vitest';
import { failing, release, statusOf } from './release.fixture.ts';
import { transitions } from './transitions.ts';

const healthy = statusOf(release());
const told = (before, after) =>
  transitions(before, after).map(({ type, reason }) => `${type} ${reason}`);

it('tells of an outage as warnings, Ready first, and of its end as normal', () => {
  const down = statusOf(release(), { checks: failing('Redis') });
  expect(transitions(healthy, down)[0].message).toMatch(/^Ready is False: .*Redis check fails/);
  expect(told(healthy, down)).toEqual(['warning RedisNotResponding', 'warning RedisNotResponding']);
  expect(told(down, healthy)).toEqual(['normal Serving', 'normal BackendsReady']);
});

it('tells of a new version, and not of a new message', () => {
  const conditions = healthy.conditions.map((condition) => ({ ...condition, message: 'other' }));
  expect(told(healthy, { conditions, version: '19.0.0' })).toEqual(['normal VersionChanged']);
});

it('sums up a first status in one Event', () => {
  expect(told(undefined, healthy)).toEqual(['normal Serving']);
});
