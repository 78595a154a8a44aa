import { expect, it } from 'vitest';
import {
  daemonSet,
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
      labels: {
        app: 'nginx-ingress',
        release: 'gitlab',
        'app.kubernetes.io/component': 'default-backend',
      },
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
  const { componentStatuses, ready } = statusOf(release({ lookAlike }));
  expect(statusOf(release())).toMatchObject({ componentStatuses, ready });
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

const chart = (name, app = name) => ({ app, chart: `${name}-9.9.1`, release: 'gitlab' });
const subchart = (name, override = name) => ({
  'helm.sh/chart': `${name}-v1.7.0`,
  'app.kubernetes.io/name': override,
  'app.kubernetes.io/instance': 'gitlab',
});
const proxyOf = (gateway, namespace = 'ns') => ({
  'app.kubernetes.io/name': 'envoy',
  'gateway.envoyproxy.io/owning-gateway-name': gateway,
  'gateway.envoyproxy.io/owning-gateway-namespace': namespace,
});

it.each([
  ['GatewayController', deployment, subchart('envoy-gateway')],
  ['GatewayProxy', deployment, proxyOf('gitlab-gw')],
  ['GatewayProxy', daemonSet, proxyOf('gitlab-gw')],
  ['IngressController', daemonSet, chart('nginx-ingress')],
  ['IngressController', deployment, subchart('traefik')],
  ['Runner', deployment, chart('gitlab-runner', 'gitlab-gitlab-runner')],
  ['CodeSearch', statefulSet, subchart('gitlab-zoekt')],
  ['CodeSearch', deployment, subchart('gitlab-zoekt', 'gitlab-zoekt-gateway')],
  ['SecretsManager', deployment, subchart('openbao')],
  ['GeoLogCursor', deployment, chart('geo-logcursor')],
  ['ContainerRegistry', deployment, chart('registry', 'toolbox')],
])('finds %s, and is degraded but ready without it, case %#', (component, make, labels) => {
  const outlineWith = (pods) => outline(statusOf(release({ x: make('x', { pods, labels }) })));
  expect(outlineWith([true])).toMatchObject({
    [component]: 'running',
    Progressing: 'False UpToDate',
  });
  expect(outlineWith(pods)).toMatchObject({
    [component]: 'CrashLoopBackOff',
    Degraded: 'True OptionalComponentDown',
    Ready: 'True Serving',
  });
});

it("takes the proxies of its own Gateway, in whichever namespace they run, and no other's", () => {
  const labels = proxyOf('shared', 'ingress');
  const objects = release({ x: deployment('x', { labels, namespace: 'envoy-gateway-system' }) });
  expect(outline(statusOf(objects)).GatewayProxy).toBeUndefined();
  const spec = { gatewayRef: { name: 'shared', namespace: 'ingress' } };
  expect(outline(statusOf(objects, { spec })).GatewayProxy).toBe('running');
});

it('judges a release whose every app label is overridden as any other', () => {
  const renamed = (make, app) => make(app, { labels: chart(app, `my-${app}-2`) });
  const parts = {
    webservice: renamed(deployment, 'webservice'),
    sidekiq: deployment('jobs', { labels: chart('sidekiq', 'jobs') }),
    gitaly: renamed(statefulSet, 'gitaly'),
    migrations: job('Complete', { labels: chart('migrations', 'schema') }),
  };
  expect(statusOf(release(parts))).toEqual(statusOf(release()));
});

it('goes by the counts of a renamed subchart, whose pods are not watched', () => {
  const labels = { ...subchart('postgresql', 'db'), 'app.kubernetes.io/component': 'primary' };
  const readyWith = (pods) =>
    outline(statusOf(release({ x: statefulSet('x', { labels, pods }).slice(0, 1) }))).Ready;
  expect([readyWith([true]), readyWith(pods)]).toEqual([
    'True Serving',
    'False DatabaseNotResponding',
  ]);
});

it('lists the workloads that it does not know, those short of pods first, unless they are ignored', () => {
  const objects = release({
    a: deployment('a', { labels: { release: 'gitlab' } }).slice(0, 1),
    b: daemonSet('b', { labels: subchart('node-exporter'), pods: [true, {}] }).slice(0, 1),
    stranger: deployment('c', { labels: { release: 'shop' } }),
    ignored: deployment('kas'),
  });
  const components = { ignored: ['AgentServer'] };
  const status = statusOf(objects, { spec: { components } });
  expect(status.unknownWorkloads).toEqual([
    { kind: 'DaemonSet', name: 'b', serving: 1, desired: 2 },
    { kind: 'Deployment', name: 'a', serving: 1, desired: 1 },
  ]);
  expect(outline(status)).toMatchObject({
    Ready: 'True Serving',
    Degraded: 'True ReplicasUnavailable',
  });
  const spec = { components: { ...components, ignoredWorkloads: ['a', 'b'] } };
  expect(statusOf(objects, { spec })).toEqual(statusOf(release()));
});
