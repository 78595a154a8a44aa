import { describe, expect, it } from 'vitest';
import { unknownChecks } from '../probe/answer.ts';
import {
  componentOf,
  conditionOf,
  deployment,
  failing,
  job,
  outline,
  release,
  statefulSet,
  statusOf,
  waitingFor,
} from './release.fixture.ts';

const crashing = waitingFor('CrashLoopBackOff', 'back-off 40s');
const oomKilled = {
  ...crashing,
  lastState: { terminated: { exitCode: 137, reason: 'OOMKilled' } },
};
const blocked = { init: { name: 'dependencies', ...crashing } };
const webservice = (...pods) => ({ webservice: deployment('webservice', { pods }) });

describe('the reason of a component whose pods do not serve', () => {
  const restarted = (restartCount) => ({
    restartCount,
    state: { running: {} },
    lastState: { terminated: { exitCode: 1 } },
  });
  it.each([
    ['InvalidImageName', waitingFor('InvalidImageName'), 'invalid image registry.example.com'],
    ['ImagePullBackOff', waitingFor('ErrImagePull'), 'container webservice of pod webservice-0'],
    [
      'ImagePullBackOff',
      { init: { name: 'certificates', ...waitingFor('ImagePullBackOff') } },
      'container certificates',
    ],
    [
      'CreateContainerConfigError',
      waitingFor('CreateContainerConfigError', 'secret "x" not found'),
      'secret "x" not found',
    ],
    ['CreateContainerError', waitingFor('CreateContainerError', 'no command'), 'no command'],
    [
      'Unschedulable',
      { scheduled: { status: 'False', reason: 'Unschedulable', message: '0/3 nodes' } },
      '0/3 nodes',
    ],
    ['OOMKilled', oomKilled, 'memory'],
    ['CrashLoopBackOff', crashing, 'keeps crashing'],
    ['CrashLoopBackOff', restarted(5), 'keeps crashing'],
    ['Starting', restarted(1), 'is not ready'],
    ['Starting', waitingFor('ContainerCreating'), 'is not ready'],
    [
      'Starting',
      { init: { name: 'dependencies', state: { running: {} } } },
      'waits for the database',
    ],
  ])('is %s for %j', (reason, pod, words) => {
    expect(componentOf(statusOf(release(webservice(pod))), 'ApplicationServer').waiting).toEqual({
      reason,
      message: expect.stringContaining(words),
    });
  });

  it('is the most telling one among its pods', () => {
    const status = statusOf(
      release(webservice({}, crashing, waitingFor('ErrImagePull'), oomKilled)),
    );
    expect(conditionOf(status, 'Ready')).toMatchObject({
      reason: 'ImagePullBackOff',
      message: expect.stringContaining('webservice-2'),
    });
  });

  it('does not change with back-off times or restart counts', () => {
    const later = { ...waitingFor('CrashLoopBackOff', 'back-off 5m0s'), restartCount: 9 };
    expect(statusOf(release(webservice(later)))).toEqual(statusOf(release(webservice(crashing))));
  });

  it('leaves out evicted pods', () => {
    const parts = webservice(oomKilled, {});
    parts.webservice[1].status.phase = 'Failed';
    expect(outline(statusOf(release(parts))).ApplicationServer).toBe('Starting');
  });

  it('does not count a Ready pod that is being deleted', () => {
    const parts = webservice(true);
    parts.webservice[1].metadata.deletionTimestamp = '2026-03-02T00:00:00Z';
    expect(statusOf(release(parts)).ready).toBe(false);
  });
});

describe('the root cause', () => {
  const database = { database: statefulSet('postgresql', { pods: [oomKilled] }) };
  const conditions = [{ type: 'ReplicaFailure', status: 'True', message: 'exceeded quota' }];
  const praefect = (router, ...pods) => ({
    router: statefulSet('praefect', { pods: router }),
    gitaly: statefulSet('gitaly', {
      pods,
      labels: { app: 'gitaly', release: 'gitlab', storage: 'default' },
    }),
  });

  it.each([
    [
      'a backend, under Ready Rails pods',
      database,
      {},
      {
        Ready: 'False DatabaseNotResponding',
        PersistentBackendsReady: 'False DatabaseNotResponding',
        GitalyReady: 'True GitalyResponding',
        JobProcessor: 'DatabaseNotResponding',
        Database: 'OOMKilled',
      },
    ],
    [
      'a bad image before a backend',
      { ...database, ...webservice(waitingFor('ErrImagePull')) },
      {},
      { Ready: 'False ImagePullBackOff' },
    ],
    [
      'the database before the migration that it fails',
      { ...database, ...webservice(blocked), migrations: job('Failed') },
      {},
      { ApplicationServer: 'DatabaseNotResponding' },
    ],
    [
      'a failed migration before Gitaly',
      { ...webservice(blocked), migrations: job('Failed') },
      { checks: failing('Gitaly') },
      { ApplicationServer: 'MigrationsFailed' },
    ],
    [
      'a running migration, for pods that wait for it',
      { ...webservice(blocked), migrations: job() },
      {},
      { Ready: 'False MigrationsRunning' },
    ],
    [
      'no running migration, for pods that run out of memory',
      { ...webservice(oomKilled), migrations: job() },
      {},
      { Ready: 'False OOMKilled' },
    ],
    [
      'a failed check of a backend whose pods are Ready',
      { redis: statefulSet('redis') },
      { checks: failing('Redis') },
      { Ready: 'False RedisNotResponding', Redis: 'RedisNotResponding' },
    ],
    [
      'bundled object storage, before a pod that only starts',
      {
        ...webservice({}),
        minio: deployment('minio', { pods: [crashing] }),
        registry: deployment('registry', { pods: [crashing] }),
      },
      {},
      {
        Ready: 'False ObjectStorageNotResponding',
        ContainerRegistry: 'ObjectStorageNotResponding',
      },
    ],
    [
      'the application server, for what depends on it',
      {
        ...webservice(crashing),
        kas: deployment('kas', { pods: [{}] }),
        pages: deployment('gitlab-pages'),
      },
      {},
      { AgentServer: 'ApplicationServerNotResponding', Pages: 'running' },
    ],
    [
      'a quota',
      {
        webservice: deployment('webservice', {
          pods: [],
          spec: { replicas: 2 },
          status: { conditions },
        }),
      },
      {},
      { Ready: 'False ReplicaFailure', Degraded: 'True RolloutStalled' },
    ],
    [
      'a missing Deployment',
      { sidekiq: [] },
      {},
      { Ready: 'False NotFound', JobProcessor: 'NotFound' },
    ],
    [
      'one shard, without Praefect',
      { gitaly: statefulSet('gitaly', { pods: [true, true, {}] }) },
      {},
      { Ready: 'False GitalyNotResponding', JobProcessor: 'running' },
    ],
    [
      'Gitaly scaled to zero',
      { gitaly: statefulSet('gitaly', { pods: [] }) },
      {},
      { GitalyReady: 'False GitalyNotResponding', Gitaly: 'ScaledToZero' },
    ],
    [
      'nothing, with a router and a majority',
      praefect([true, {}], true, true, {}),
      {},
      { Ready: 'True Serving', Degraded: 'True ReplicasUnavailable' },
    ],
    [
      'a storage with only half of its pods',
      praefect([true], true, {}),
      {},
      { GitalyReady: 'False GitalyNotResponding', GitalyRouter: 'running' },
    ],
    [
      'the router',
      praefect([crashing], true),
      {},
      {
        GitalyReady: 'False GitalyNotResponding',
        ApplicationServer: 'GitalyNotResponding',
        GitalyRouter: 'CrashLoopBackOff',
        Gitaly: 'running',
      },
    ],
    [
      'nothing, when a pool is turned off beside one that serves',
      { off: deployment('sidekiq', { name: 'off', pods: [] }) },
      {},
      { Ready: 'True Serving', Degraded: 'False AsExpected' },
    ],
    [
      'nothing, when external backends cannot be observed',
      {},
      { checks: unknownChecks('404') },
      {
        Ready: 'True Serving',
        PersistentBackendsReady: 'Unknown ExternalNotObserved',
        GitalyReady: 'True GitalyResponding',
      },
    ],
    [
      'an optional component that the spec requires',
      { kas: deployment('kas', { pods: [crashing] }) },
      { spec: { components: { required: ['AgentServer'] } } },
      { Ready: 'False CrashLoopBackOff' },
    ],
    [
      'a backend that the spec requires in the release',
      {},
      { spec: { components: { required: ['Database'] } } },
      { Ready: 'False DatabaseNotResponding', Database: 'NotFound' },
    ],
  ])('is %s', (_, parts, options, expected) => {
    expect(outline(statusOf(release(parts), options))).toMatchObject(expected);
  });

  it('is never an ignored component, which leaves the status altogether', () => {
    const parts = { gitaly: statefulSet('gitaly', { pods: [crashing] }) };
    const spec = { components: { ignored: ['Gitaly'] } };
    const seen = outline(statusOf(release(parts), { spec, checks: failing('Gitaly') }));
    expect(seen).toMatchObject({
      Ready: 'True Serving',
      Degraded: 'False AsExpected',
      Progressing: 'False UpToDate',
    });
    expect(Object.keys(seen).filter((key) => key.startsWith('Gitaly'))).toEqual([]);
  });

  it('names both the pod and the shard when both are known', () => {
    const parts = { gitaly: statefulSet('gitaly', { pods: [true, crashing] }) };
    const status = statusOf(release(parts), {
      checks: failing('Gitaly', 'shard second (refused)'),
    });
    expect(conditionOf(status, 'GitalyReady').message).toMatch(
      /pod gitaly-1 keeps crashing.*shard second/,
    );
  });
});
