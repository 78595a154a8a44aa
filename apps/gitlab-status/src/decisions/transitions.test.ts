import { expect, it } from 'vitest';
import { failing, gitlabWith, NOW, release, statusOf } from './release.fixture.ts';
import { unobserved } from './status.ts';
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

it('tells of workloads that cannot be read, and of their return, in one Event each', () => {
  const blind = unobserved(gitlabWith({}, healthy), 'forbidden', NOW);
  expect([told(healthy, blind), told(blind, healthy)]).toEqual([
    ['warning ObservationFailed'],
    ['normal Serving'],
  ]);
});

it('warns of a skipped stop', () => {
  const skipping = statusOf(release(), { spec: { version: '19.0.0' } });
  expect(told(healthy, skipping)).toContain('warning RequiredStopSkipped');
});
