import { describe, expect, it } from 'vitest';
import {
  conditionOf,
  deployment,
  job,
  outline,
  release,
  statefulSet,
  statusOf,
  waitingFor,
} from './release.fixture.ts';

const webservice = (options) => ({ webservice: deployment('webservice', options) });
const gitaly = (spec, status) => ({
  gitaly: statefulSet('gitaly', {
    pods: [true, true],
    spec,
    status: { currentRevision: 'a', updateRevision: 'b', ...status },
  }),
});
const overdue = [{ type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded' }];
const upgrading = { tag: 'v18.10.0', pods: [true, {}], podTags: ['v18.9.1'] };

describe('Progressing', () => {
  it.each([
    ['False UpToDate', 'all is rolled out', {}],
    [
      'False UpToDate',
      'a paused Deployment has nothing to roll out',
      webservice({ spec: { paused: true } }),
    ],
    [
      'True RollingOut',
      'the controller has not seen the spec',
      webservice({ status: { observedGeneration: 0 } }),
    ],
    [
      'True RollingOut',
      'a missed deadline is about an older spec',
      webservice({ status: { observedGeneration: 0, conditions: overdue } }),
    ],
    ['True RollingOut', 'an old pod is left', webservice({ status: { replicas: 2 } })],
    ['True RollingOut', 'a StatefulSet has a new revision', gitaly({})],
    [
      'False UpToDate',
      'a StatefulSet is updated on delete',
      gitaly({ updateStrategy: { type: 'OnDelete' } }),
    ],
    [
      'False UpToDate',
      'a partition is reached',
      gitaly({ updateStrategy: { rollingUpdate: { partition: 1 } } }, { updatedReplicas: 1 }),
    ],
    [
      'True RollingOut',
      'a partition is not reached',
      gitaly({ updateStrategy: { rollingUpdate: { partition: 1 } } }, { updatedReplicas: 0 }),
    ],
    ['True Upgrading', 'the template has another version', webservice(upgrading)],
    [
      'True Upgrading',
      'the template has an older version',
      webservice({ ...upgrading, tag: 'v18.8.0', pods: [true, true] }),
    ],
    [
      'True RolloutPaused',
      'an upgrade is paused',
      webservice({ ...upgrading, spec: { paused: true } }),
    ],
    [
      'False ProgressDeadlineExceeded',
      'an upgrade is overdue',
      webservice({ ...upgrading, status: { conditions: overdue } }),
    ],
    ['Unknown VersionUnknown', 'a tag is no version', webservice({ tag: 'master' })],
  ])('is %s when %s', (expected, _, parts) => {
    expect(outline(statusOf(release(parts), { spec: { version: 'v18.9.1-ee' } })).Progressing).toBe(
      expected,
    );
  });

  it('is VersionMismatch when the spec names a version that nothing moves to', () => {
    expect(outline(statusOf(release(), { spec: { version: '18.10.0' } }))).toMatchObject({
      version: '18.9.1',
      Progressing: 'False VersionMismatch',
      Ready: 'True Serving',
    });
  });

  it('is VersionMismatch when one Rails workload rests at a later version than the spec', () => {
    const status = statusOf(release(webservice({ tag: 'v18.10.0' })), {
      spec: { version: '18.9.1' },
    });
    expect(outline(status).Progressing).toBe('False VersionMismatch');
  });

  it('names what stops the new pods while the old ones serve', () => {
    const status = statusOf(
      release(webservice({ ...upgrading, pods: [true, waitingFor('ErrImagePull')] })),
    );
    expect(status.ready).toBe(true);
    expect(conditionOf(status, 'Progressing').message).toMatch(
      /moving to 18.10.0.*webservice-1 cannot pull/,
    );
  });

  it('keeps the last version through an upgrade with Rails scaled to zero', () => {
    const stopped = { tag: 'v18.10.0', pods: [] };
    const objects = release({ ...webservice(stopped), sidekiq: deployment('sidekiq', stopped) });
    expect(outline(statusOf(objects, { status: statusOf(release()) }))).toMatchObject({
      version: '18.9.1',
      Progressing: 'True Upgrading',
      Ready: 'False ScaledToZero',
    });
  });

  it('keeps the old version while an old pod still answers as it shuts down', () => {
    const parts = {
      ...webservice({ ...upgrading, pods: [true, true] }),
      sidekiq: deployment('sidekiq', { tag: 'v18.10.0' }),
    };
    parts.webservice[1].metadata.deletionTimestamp = '2026-03-02T00:00:00Z';
    expect(statusOf(release(parts)).version).toBe('18.9.1');
  });
});

describe('MigrationsComplete', () => {
  const later = { name: 'a-later', created: '2026-03-01T11:00:00Z' };
  const skip = [{ name: 'SKIP_POST_DEPLOYMENT_MIGRATIONS', value: 'true' }];
  it.each([
    ['False MigrationsRunning', 'has only retried', job()],
    ['False MigrationsRunning', 'is suspended', job(undefined, { spec: { suspend: true } })],
    ['False MigrationsRunning', 'is only about to fail', job('FailureTarget')],
    [
      'False MigrationsFailed',
      'failed after an older one succeeded',
      [...job('Complete'), ...job('Failed', later)],
    ],
    [
      'True MigrationsSucceeded',
      'succeeded after an older one failed',
      [...job('Failed'), ...job('Complete', later)],
    ],
    ['False PostMigrationsPending', 'skipped the later migrations', job('Complete', { env: skip })],
    [
      'True MigrationsSucceeded',
      'followed a -pre Job within its second',
      [...job('Complete', { name: 'z-pre' }), ...job('Complete')],
    ],
    [
      'False MigrationsRunning',
      'is of a later version, within one second',
      [...job('Complete'), ...job(undefined, { name: 'a', tag: 'v18.10.0' })],
    ],
    ['True NoMigrationsJob', 'is gone and Rails serves', []],
  ])('is %s when the newest Job %s', (expected, _, migrations) => {
    expect(outline(statusOf(release({ migrations }))).MigrationsComplete).toBe(expected);
  });

  it('is unknown with no Job when Rails does not serve, or skipped its schema check', () => {
    const parts = { ...webservice({ pods: [true, {}] }), sidekiq: [], migrations: [] };
    parts.webservice[1].spec.initContainers = [
      { name: 'dependencies', env: [{ name: 'BYPASS_SCHEMA_VERSION', value: 'true' }] },
    ];
    expect(outline(statusOf(release(parts))).MigrationsComplete).toBe('Unknown NoMigrationsJob');
  });

  it.each([
    ['an earlier Job is left', job('Complete')],
    ['no Job is left', []],
  ])("is not true for a new version on the old pods' word, when %s", (_, migrations) => {
    const status = statusOf(release({ ...webservice(upgrading), migrations }));
    expect(outline(status).MigrationsComplete).toBe('Unknown NoMigrationsJob');
  });

  it("says what stops the Job's pod", () => {
    const status = statusOf(
      release({ migrations: job(undefined, { pods: [waitingFor('ErrImagePull')] }) }),
    );
    expect(conditionOf(status, 'MigrationsComplete').message).toContain('cannot pull');
  });
});
