import { expect, it } from 'vitest';
import {
  deployment,
  job,
  outline,
  release,
  statefulSet,
  statusOf,
  waitingFor,
} from './release.fixture.ts';

const pods = [waitingFor('CrashLoopBackOff')];
const bitnami = (name, role, instance = 'gitlab') => ({
  'app.kubernetes.io/name': name,
  'app.kubernetes.io/instance': instance,
  'app.kubernetes.io/component': role,
});

it.each([
  ['Database', bitnami('postgresql', 'primary')],
  ['Redis', bitnami('redis', 'master')],
  ['Redis', bitnami('redis', 'node')],
  ['Database', { app: 'postgresql', release: 'gitlab' }],
  ['Redis', { ...bitnami('gitlab', 'redis', 'gitlab-redis'), 'gitlab.io/component': 'redis' }],
  [
    'Database',
    { ...bitnami('gitlab', 'primary', 'gitlab-postgresql'), 'gitlab.io/component': 'postgresql' },
  ],
])('finds %s by the labels %j', (component, labels) => {
  const status = statusOf(release({ backend: statefulSet('backend', { pods, labels }) }));
  expect(outline(status)[component]).toBe('CrashLoopBackOff');
});

it.each([
  ['a read replica', statefulSet('x', { pods, labels: bitnami('postgresql', 'read') })],
  [
    "another release's Redis",
    statefulSet('x', { pods, labels: bitnami('redis', 'master', 'other') }),
  ],
  [
    "another release's webservice",
    deployment('x', { pods, labels: { app: 'webservice', release: 'other' } }),
  ],
  [
    "NGINX's default backend",
    deployment('x', {
      pods,
      labels: { app: 'nginx-ingress', release: 'gitlab', component: 'default-backend' },
    }),
  ],
  ['the bucket Job', job('Failed', { name: 'x', labels: { app: 'minio' } })],
  [
    "the registry's migrations",
    job('Failed', { name: 'x', labels: { app: 'registry-migrations' } }),
  ],
  [
    'the check for background migrations',
    job('Failed', {
      name: 'x',
      labels: { 'gitlab.com/batched-background-migrations-check': 'true' },
    }),
  ],
])('is not misled by %s', (_, lookAlike) => {
  expect(statusOf(release({ lookAlike }))).toEqual(statusOf(release()));
});

it("does not take the Helm test pod, or a sibling Deployment's, for a workload's own", () => {
  const [, orphan] = deployment('webservice', { name: 'test', tag: 'v1.0.0' });
  orphan.metadata.ownerReferences = [];
  const [, stranger] = deployment('webservice', { name: 'webservice-api', tag: 'v1.0.0' });
  expect(statusOf([...release(), orphan, stranger])).toEqual(statusOf(release()));
});

it('counts a pod once, though two watches show it', () => {
  const gitaly = statefulSet('gitaly', { pods: [true, {}], status: { readyReplicas: 2 } });
  expect(statusOf(release({ gitaly: [...gitaly, gitaly[1]] })).ready).toBe(false);
});

it('lists the two fixed components, and forgets the version, when nothing is installed', () => {
  const status = statusOf([], { status: statusOf(release()) });
  expect(status.componentStatuses.map(({ name }) => name)).toEqual([
    'ApplicationServer',
    'JobProcessor',
  ]);
  expect(outline(status)).toMatchObject({
    version: undefined,
    Initialized: 'False InstallationNotFound',
    Ready: 'False InstallationNotFound',
  });
});
