import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { backgroundCondition, backgroundUnknown } from './background-migrations.ts';
import { assemble } from './installation.ts';
import {
  conditionOf,
  deployment,
  gitlabWith,
  job,
  outline,
  release,
  statusOf,
} from './release.fixture.ts';
import { nextStop } from './stops.ts';
import { answerByVersions, positionOf } from './upgrade.ts';

const at = (version, parts?) =>
  release({
    webservice: deployment('webservice', { tag: version }),
    sidekiq: deployment('sidekiq', { tag: version }),
    migrations: job('Complete', { tag: version }),
    ...parts,
  });
const moving = (from, to, outcome?) =>
  at(from, {
    webservice: deployment('webservice', { tag: to, pods: [true, {}], podTags: [from] }),
    migrations: job(outcome, { tag: to }),
  });
const migration = (status) =>
  backgroundCondition([{ database: 'ci', id: 7, job: 'Backfill', status }]);

describe('Upgradeable', () => {
  it.each([
    ['18.8.4', '18.11.2', [], 'UpgradeAllowed', '18.8.4 may go to 18.11.2'],
    ['18.7.0', '18.8.0', [], 'UpgradeAllowed', ''],
    ['18.11.3', '19.2.0-ee', [], 'UpgradeAllowed', ''],
    ['18.9.1', '18.9.1', [], 'UpgradeAllowed', 'next required stop, 18.11'],
    ['18.9.1', undefined, [], 'UpgradeAllowed', 'next required stop, 18.11'],
    ['18.7.2', '18.9.1', [], 'RequiredStopSkipped', 'stop 18.8;'],
    ['18.10.0', '19.0.0', [], 'RequiredStopSkipped', 'stop 18.11;'],
    ['16.2.9', '18.0.0', [], 'RequiredStopSkipped', 'stop 16.3;'],
    ['17.3.7', '17.6.0', [], 'RequiredStopSkipped', 'stop 17.5;'],
    ['23.11.0', '24.3.0', [], 'RequiredStopSkipped', 'stop 24.2;'],
    ['18.8.0-rc42', '18.9.0', [], 'RequiredStopSkipped', 'stop 18.8;'],
    ['16.0.8', '16.3.9', ['16.1'], 'RequiredStopSkipped', 'stop 16.1;'],
    [
      '18.8.1',
      '18.9.0',
      ['18.8.4'],
      'RequiredStopSkipped',
      'stop 18.8.4; upgrade to the latest 18.8 ',
    ],
    ['18.8.4', '18.9.0', ['18.8.4'], 'UpgradeAllowed', ''],
    ['18.9.1', '18.9.0', [], 'Downgrade', 'backup'],
  ])('from %s to %s with the stops %j is %s', (from, version, requiredStops, reason, words) => {
    expect(
      conditionOf(statusOf(at(from), { spec: { version, requiredStops } }), 'Upgradeable'),
    ).toMatchObject({
      status: reason === 'UpgradeAllowed' ? 'True' : 'False',
      reason,
      message: expect.stringContaining(words),
    });
  });

  it.each([
    ['Unknown NoToken', at('18.8.4'), backgroundUnknown('NoToken', '')],
    ['False RequiredStopSkipped', at('18.7.0'), backgroundUnknown('NoToken', '')],
    ['False BackgroundMigrationsRunning', at('18.8.4'), migration('paused')],
    ['False BackgroundMigrationsFailed', at('18.8.4'), migration('failed')],
    ['False MigrationsFailed', at('18.8.4', { migrations: job('Failed', { tag: '18.8.4' }) })],
    ['False Upgrading', moving('18.8.4', '18.9.1')],
    ['False RequiredStopSkipped', moving('18.8.4', '19.0.0')],
    ['Unknown VersionUnknown', at('master')],
  ])('to 18.9.1 is %s, case %#', (expected, objects, background) => {
    expect(
      outline(statusOf(objects, { spec: { version: '18.9.1' }, background })).Upgradeable,
    ).toBe(expected);
  });
});

it('a failed background migration degrades an instance, and a running one does not', () => {
  const degraded = (status) =>
    conditionOf(statusOf(release(), { background: migration(status) }), 'Degraded');
  expect(degraded('failed')).toMatchObject({
    status: 'True',
    message: expect.stringContaining('ci_7 Backfill'),
  });
  expect(degraded('active').status).toBe('False');
});

describe('a caller', () => {
  const answer = (objects, target, status?) => {
    const gitlab = gitlabWith({}, status);
    return answerByVersions(positionOf(gitlab, assemble(gitlab, objects)), target);
  };
  const failed = moving('18.8.4', '18.9.1', 'Failed');
  const stopped = { tag: '18.8.4', pods: [] };
  const down = at('18.8.4', {
    webservice: deployment('webservice', stopped),
    sidekiq: deployment('sidekiq', stopped),
  });

  it.each([
    ['go back from a failed upgrade', failed, '18.8.4', [true, 'SameVersion']],
    ['mend a failed upgrade with a patch release', failed, '18.9.2', [true, 'UpgradeUnderWay']],
    ['mend an instance that is down', down, '18.8.4', [true, 'SameVersion']],
    [
      'not go on with an upgrade that skips a stop',
      moving('18.7.0', '18.9.1'),
      '18.9.1',
      [false, 'RequiredStopSkipped'],
    ],
    [
      'not get a yes to a new step from the versions alone',
      failed,
      '18.10.0',
      [undefined, undefined],
    ],
  ])('may %s', (_, objects, target, expected) => {
    const { allowed, reason } = answer(objects, target, { version: '18.8.4' }) ?? {};
    expect([allowed, reason]).toEqual(expected);
  });

  it('who goes from stop to stop is never refused, and who goes one minor further always is', () => {
    const version = fc.tuple(fc.integer({ min: 11, max: 30 }), fc.nat(12), fc.nat(20));
    fc.assert(
      fc.property(version, (numbers) => {
        const from = numbers.join('.');
        const [major, minor] = nextStop(from, []).split('.').map(Number);
        expect(answer(at(from), `${major}.${minor}.9`)).toBeUndefined();
        expect(answer(at(from), `${major}.${minor + 1}.0`).reason).toBe('RequiredStopSkipped');
      }),
      { seed: 21 },
    );
  });
});
