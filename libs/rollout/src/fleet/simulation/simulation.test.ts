import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { simulate } from './simulation.fixture.ts';
import { histories } from './world.fixture.ts';

const seed = Number(process.env.KEELSON_SIMULATION_SEED ?? 1);
const numRuns = Number(process.env.KEELSON_SIMULATION_RUNS ?? 2000);

it(
  `keeps every invariant through ${numRuns} random histories (seed ${seed})`,
  { timeout: 0 },
  () => {
    fc.assert(
      fc.property(fc.noBias(histories), (history) => simulate(history)),
      { seed, numRuns },
    );
  },
);

const told = (lie) => ({
  plan: (plan) => ({ ...plan, rollout: { ...plan.rollout, ...lie(plan.rollout) } }),
});
const AGREES = 'deciding change by change agrees with deciding from scratch';

it.each([
  [
    'a window one too wide',
    told(({ maxConcurrency }) => ({ maxConcurrency: maxConcurrency && maxConcurrency + 1 })),
    'the concurrency holds',
  ],
  [
    'a budget one too large',
    told(({ maxFailures }) => ({ maxFailures: maxFailures + 1 })),
    'the failure budget holds',
  ],
  ['groups that go together', told(() => ({ perGroup: false })), 'no cluster starts out of turn'],
  [
    'a start on unsettled decisions',
    told(() => ({ settled: true })),
    'no cluster starts out of turn',
  ],
  [
    'a removal that counts as confirmed',
    told(() => ({ confirmed: true })),
    'nothing is removed unconfirmed',
  ],
  [
    'no grace period',
    told(() => ({ graceMs: 0 })),
    'nothing is removed before its grace period ends',
  ],
  [
    'a skipped upgrade check',
    told(() => ({ hasUpgradeChecks: false })),
    'no upgrade starts unchecked',
  ],
  ['writes under a hold', told(() => ({ frozen: false })), 'no cluster changes under a hold'],
  ['a soak without end', told(() => ({ soakMs: Infinity })), 'a healthy fleet ends Ready'],
  ['a skipped soak', told(() => ({ soakMs: 0 })), 'no cluster passes before its soak ends'],
  ['a skipped gate', told(() => ({ hasGates: false })), 'no cluster passes without its gates'],
  ['a missed event', { misses: (change) => change.ill }, AGREES],
  [
    'a lost timer',
    { fleet: (fleet) => Object.assign(fleet.deadlines, { set: () => undefined }) && fleet },
    AGREES,
  ],
  [
    'an index that forgets nothing',
    { fleet: (fleet) => Object.assign(fleet.index.all, { remove: () => undefined }) && fleet },
    AGREES,
  ],
])('catches %s', (_, fault, claim) => {
  const isCaught = (history) => {
    try {
      simulate(history, fault);
      return false;
    } catch (error) {
      return error.message === `"${claim}" is broken`;
    }
  };
  const search = fc.property(fc.noBias(histories), (history) => !isCaught(history));
  expect(fc.check(search, { seed: 1, numRuns: 1000, endOnFailure: true }).failed).toBe(true);
});
