import { Deployment, Pod } from '@keelson/api-workloads';
import { describe, it } from 'vitest';
import {
  bitnamiLabels,
  deployment,
  gitlab,
  migrations,
  release,
  sidekiq,
  statefulSet,
  webservice,
} from './manifests.fixture.ts';
import { componentOf, conditionOf, FAST_PROBE, SETTLED, useWorld } from './world.fixture.ts';

const world = useWorld();

describe.concurrent('an outage', () => {
  it('follows pods that die after the install, and their recovery', async ({ expect }) => {
    const site = await world.site();
    await site.install(release(), gitlab({ probe: { interval: '1h' } }));
    const recover = site.pods({ labels: { app: 'webservice' } }, 'OOMKilled');
    const status = await site.shows({ ready: false, Ready: 'False OOMKilled' });
    expect(conditionOf(status, 'Ready').message).toMatch(
      /container webservice of pod gitlab-webservice-/,
    );
    recover();
    await site.shows(SETTLED);
  });

  it("gives the example of GitLab's draft when Gitaly is down, and recovers before the next probe is due", async ({
    expect,
  }) => {
    const site = await world.site();
    await site.apply(
      release({ version: '16.9.1' }),
      gitlab({ version: '16.10.0', probe: { interval: '1h' } }),
    );
    await site.shows({ ...SETTLED, Progressing: 'False VersionMismatch' });
    const recover = site.pods({ labels: { app: 'gitaly' } }, 'CrashLoopBackOff');
    const status = await site.shows({
      ready: false,
      version: '16.9.1',
      // The StatefulSet's watch may tell of the outage before the pod's does.
      Gitaly: 'CrashLoopBackOff',
      Initialized: 'True InstallationFound',
      PersistentBackendsReady: 'False GitalyNotResponding',
      GitalyReady: 'False GitalyNotResponding',
    });
    expect(status.observedGeneration).toBe(1);
    expect(status.componentStatuses.slice(0, 2)).toEqual([
      {
        name: 'ApplicationServer',
        waiting: {
          reason: 'GitalyNotResponding',
          message: expect.stringContaining('gitlab-gitaly-0'),
        },
      },
      { name: 'JobProcessor', running: { startedAt: expect.stringMatching(/^\d{4}-.*Z$/) } },
    ]);
    await world.cluster.until(
      'the probe has failed too',
      () => site.statuses().at(-1).backendChecks[2].result === 'Failed',
    );
    recover();
    await site.shows({ ready: true, GitalyReady: 'True GitalyResponding' });
  });

  it('stays ready, since the same time, through a scale-up and a rolling restart', async ({
    expect,
  }) => {
    const site = await world.site();
    const before = await site.install(
      migrations(),
      webservice({ replicas: 2 }),
      sidekiq(),
      gitlab(),
    );
    const { startedAt } = componentOf(before, 'ApplicationServer').running;
    await world.cluster.until(
      'new pods would start later',
      () => Date.now() >= Date.parse(startedAt) + 1000,
    );
    const kubectl = (...args) =>
      world.cluster.kubectl(['-n', site.namespace, ...args, 'deployment/gitlab-webservice']);
    await kubectl('scale', '--replicas=6');
    await kubectl('rollout', 'restart');
    await kubectl('rollout', 'status');
    await site.shows(SETTLED);
    const statuses = site.statuses({ sinceReady: true });
    expect(statuses.map((status) => conditionOf(status, 'Progressing').reason)).toContain(
      'RollingOut',
    );
    for (const status of statuses) {
      expect([status.ready, componentOf(status, 'ApplicationServer').running]).toEqual([
        true,
        { startedAt },
      ]);
    }
  });

  it('names the one dead Deployment among several', async ({ expect }) => {
    const site = await world.site();
    const pools = ['web', 'api'].map((pool) =>
      webservice({
        name: `gitlab-webservice-${pool}`,
        moreLabels: { 'gitlab.com/webservice-name': pool },
      }),
    );
    const queues = ['urgent', 'rest'].map((queue) =>
      sidekiq({ name: `gitlab-sidekiq-${queue}-v2`, moreLabels: { 'queue-pod-name': queue } }),
    );
    await site.install(migrations(), pools, queues, gitlab());
    site.pods({ labels: { 'gitlab.com/webservice-name': 'api' } }, 'CrashLoopBackOff');
    site.pods({ labels: { 'queue-pod-name': 'urgent' } }, 'OOMKilled');
    const status = await site.shows({
      ApplicationServer: 'CrashLoopBackOff',
      JobProcessor: 'OOMKilled',
    });
    expect(
      status.componentStatuses.map(({ waiting }) => waiting.message.match(/Deployment \S+/g)),
    ).toEqual([['Deployment gitlab-webservice-api'], ['Deployment gitlab-sidekiq-urgent-v2']]);
  });

  it('is not ready with Rails scaled to zero, and keeps the version', async () => {
    const site = await world.site();
    await site.install(release(), gitlab());
    await site.apply(webservice({ replicas: 0 }), sidekiq({ replicas: 0 }));
    await site.shows({
      ready: false,
      version: '18.9.1',
      Ready: 'False ScaledToZero',
      JobProcessor: 'ScaledToZero',
    });
  });

  it('is degraded by a dead registry or KAS, and untouched by a failed backup', async ({
    expect,
  }) => {
    const site = await world.site();
    site.pods({ labels: { 'job-name': 'gitlab-toolbox-backup' } }, 'CrashLoopBackOff');
    await site.apply(migrations({ app: 'toolbox', suffix: 'backup' }));
    const backups = { namespace: site.namespace, labelSelector: 'job-name=gitlab-toolbox-backup' };
    await world.cluster.until(
      'the backup fails',
      async () => (await world.cluster.list(Pod, backups))[0]?.status.containerStatuses,
    );
    await site.install(
      release(),
      ['registry', 'kas', 'toolbox'].map((app) => deployment(app)),
      gitlab(),
    );
    site.pods({ labels: { app: 'registry' } }, 'CrashLoopBackOff');
    site.pods({ labels: { app: 'kas' } }, 'OOMKilled');
    await site.shows({
      Degraded: 'True OptionalComponentDown',
      ContainerRegistry: 'CrashLoopBackOff',
      AgentServer: 'OOMKilled',
      Toolbox: 'running',
    });
    expect(site.statuses({ sinceReady: true }).every(({ ready }) => ready)).toBe(true);
  });

  it('sees renamed components, Envoy proxies elsewhere, unknown workloads and a deletion', async ({
    expect,
  }) => {
    const [site, gateways] = [await world.site(), await world.site()];
    const renamed = (app) => ({
      labels: { app: `my-${app}`, chart: `${app}-9.9.1`, release: 'gitlab' },
    });
    const labels = {
      'gateway.envoyproxy.io/owning-gateway-name': 'gitlab-gw',
      'gateway.envoyproxy.io/owning-gateway-namespace': site.namespace,
    };
    const proxies = { ...deployment('envoy', { labels }), kind: 'DaemonSet' };
    delete proxies.spec.replicas;
    await gateways.apply(proxies);
    const status = await site.install(
      migrations(),
      webservice(renamed('webservice')),
      sidekiq(renamed('sidekiq')),
      ['minio', 'novel'].map((app) => deployment(app)),
      gitlab(),
    );
    expect(status.unknownWorkloads).toEqual([
      { kind: 'Deployment', name: 'gitlab-novel', serving: 1, desired: 1 },
    ]);

    site.pods({ labels: { app: 'novel' } }, 'Unready');
    await site.shows({
      ready: true,
      version: '18.9.1',
      Degraded: 'True ReplicasUnavailable',
      GatewayProxy: 'running',
    });
    gateways.pods({}, 'OOMKilled');
    await site.shows({ Degraded: 'True OptionalComponentDown', GatewayProxy: 'OOMKilled' });
    await world.cluster.delete(Deployment, site.ref('gitlab-minio'));
    await site.shows({ Ready: 'False ObjectStorageNotResponding', ObjectStorage: 'Removed' });
  });

  it('keeps two releases in one namespace apart', async ({ expect }) => {
    const site = await world.site();
    await site.install(
      release(),
      gitlab(FAST_PROBE),
      release({ release: 'staging', version: '18.10.0' }),
      gitlab({ release: 'staging' }, 'other'),
    );
    await site.shows({ ...SETTLED, version: '18.10.0' }, 'other');
    site.pods({ labels: { release: 'staging', app: 'gitaly' } }, 'Unready');
    await site.shows({ Ready: 'False GitalyNotResponding' }, 'other');
    await site.shows({ ...SETTLED, version: '18.9.1' });
    expect(site.statuses({ sinceReady: true }).every(({ ready }) => ready)).toBe(true);
  });

  it('says that nothing is installed, and then finds the release that the spec names', async () => {
    const site = await world.site();
    await site.apply(release({ release: 'forge' }), gitlab());
    await site.shows({
      Initialized: 'False InstallationNotFound',
      Ready: 'False InstallationNotFound',
    });
    await site.install(gitlab({ release: 'forge' }));
  });

  it('needs a router and a majority of each storage with Praefect', async () => {
    const site = await world.site();
    const storage = statefulSet('gitaly', {
      name: 'gitlab-gitaly-default',
      replicas: 3,
      moreLabels: { storage: 'default' },
    });
    await site.install(
      migrations(),
      webservice(),
      sidekiq(),
      storage,
      statefulSet('praefect'),
      gitlab(),
    );
    site.pods({ name: 'gitlab-gitaly-default-0' }, 'CrashLoopBackOff');
    await site.shows({
      ready: true,
      GitalyReady: 'True GitalyResponding',
      Degraded: 'True ReplicasUnavailable',
    });
    const recover = site.pods({ name: 'gitlab-gitaly-default-1' }, 'CrashLoopBackOff');
    await site.shows({ Ready: 'False GitalyNotResponding', GitalyRouter: 'running' });
    recover();
    site.pods({ labels: { app: 'praefect' } }, 'CrashLoopBackOff');
    await site.shows({
      Ready: 'False GitalyNotResponding',
      Gitaly: 'running',
      GitalyRouter: 'CrashLoopBackOff',
    });
  });

  const operatorLabels = (app) => ({
    'gitlab.io/component': app,
    'app.kubernetes.io/name': 'gitlab',
    'app.kubernetes.io/instance': `gitlab-${app}`,
    'app.kubernetes.io/component': app,
    'app.kubernetes.io/managed-by': 'gitlab-operator',
  });

  it.for([
    ['the chart', () => undefined],
    ['the Operator', operatorLabels],
  ])('finds a bundled PostgreSQL and Redis with the labels of %s', async ([, ownLabels]) => {
    const site = await world.site();
    const backends = Object.entries({ postgresql: 'primary', redis: 'master' }).map(([app, role]) =>
      statefulSet(app, { labels: bitnamiLabels(app, role), ownLabels: ownLabels(app) }),
    );
    await site.install(release(), backends, gitlab({ probe: { enabled: false } }));
    site.pods({ name: 'gitlab-redis-0' }, 'OOMKilled');
    await site.shows({
      Ready: 'False RedisNotResponding',
      Redis: 'OOMKilled',
      Database: 'running',
    });
    site.pods({ name: 'gitlab-postgresql-0' }, 'CrashLoopBackOff');
    await site.shows({
      Ready: 'False DatabaseNotResponding',
      JobProcessor: 'DatabaseNotResponding',
    });
  });

  it.for(['ImagePullBackOff', 'Unschedulable'])('names %s on a first install', async (reason) => {
    const site = await world.site();
    site.pods({ labels: { app: 'sidekiq' } }, reason);
    await site.apply(release(), gitlab());
    await site.shows({ Ready: `False ${reason}`, ApplicationServer: 'running' });
  });
});
