import { GitLab } from '@keelson/api-gitlab';
import { describe, expect, it } from 'vitest';
import { gitlab, migrations, release, sidekiq, webservice } from './manifests.fixture.ts';
import { FAST_PROBE, SETTLED, useWorld } from './world.fixture.ts';

const world = useWorld();

async function probesAnswered(count) {
  const answered = () =>
    world.service.metric('keelson_gitlab_status_probes_total', { outcome: 'Answered' });
  const goal = (await answered()) + count;
  await world.cluster.until(`${count} probes are answered`, async () => (await answered()) >= goal);
}

describe('the service', () => {
  it('writes nothing at rest or after a restart, whether an instance is up or down', async () => {
    const [up, down] = [await world.site(), await world.site()];
    down.checks({ gitaly: { default: false } });
    await down.apply(migrations(), webservice(), sidekiq(), gitlab(FAST_PROBE));
    await up.install(release(), gitlab(FAST_PROBE));
    await down.shows({
      ...SETTLED,
      ready: false,
      Ready: 'False GitalyNotResponding',
      PersistentBackendsReady: 'False GitalyNotResponding',
    });
    const writes = () =>
      world.service.proxy.writes.filter(({ resource }) => resource === 'gitlabs').length;
    const before = writes();
    expect(before).toBeGreaterThan(0);

    await probesAnswered(4);
    await world.service.restart();
    await probesAnswered(4);
    expect(writes()).toBe(before);
    await Promise.all([up, down].map((site) => world.cluster.delete(GitLab, site.ref())));
  });

  it('tells of an outage in Events and metrics, and drops the series of a deleted resource', async () => {
    const { cluster, service } = world;
    const site = await world.site();
    await site.install(release(), gitlab({ version: '18.9.1' }));
    const metric = (name, labels?) =>
      service.metric(`keelson_gitlab_status_${name}`, {
        gitlab_namespace: site.namespace,
        gitlab: 'gitlab',
        ...labels,
      });
    const eventuallyIs = (value, ...series) =>
      expect.poll(() => metric(...series), { timeout: 60_000 }).toBe(value);
    await eventuallyIs(1, 'ready');
    expect(await metric('version_info', { version: '18.9.1', spec_version: '18.9.1' })).toBe(1);

    site.pods({ labels: { app: 'gitaly' } }, 'OOMKilled');
    await eventuallyIs(1, 'condition', {
      type: 'Ready',
      status: 'False',
      reason: 'GitalyNotResponding',
    });
    expect([await metric('ready'), await metric('condition', { type: 'Ready' })]).toEqual([0, 1]);
    expect(await service.metrics()).toMatch(
      /component_running\{.*component="Gitaly",reason="OOMKilled"\} 0/,
    );
    expect(await service.unservedAlertMetrics()).toEqual([]);
    await expect
      .poll(
        () => cluster.kubectl(['-n', site.namespace, 'events', '--for=gitlabs.gitlab.com/gitlab']),
        { timeout: 60_000 },
      )
      .toMatch(/Normal +Serving[^]*Warning +GitalyNotResponding .*Ready is False: .*gitlab-gitaly/);

    await cluster.delete(GitLab, site.ref());
    await eventuallyIs(0, 'condition');
  });

  it('has listed only GitLabs, workloads and labelled pods, and written only their status', async () => {
    const requests = (await world.service.requests()).filter(
      ({ resource }) => !['leases', 'events', 'secrets'].includes(resource),
    );
    const workloads = requests.filter(({ resource }) => resource !== 'gitlabs');
    expect(new Set(workloads.map(({ resource }) => resource))).toEqual(
      new Set(['deployments', 'statefulsets', 'daemonsets', 'jobs', 'pods']),
    );
    const pods = workloads.filter(({ resource }) => resource === 'pods');
    expect(pods.filter(({ uri }) => !uri.includes('labelSelector='))).toEqual([]);
    const written = (await world.service.writes()).map(
      ({ resource, subresource }) => `${resource}/${subresource}`,
    );
    expect(new Set(written)).toEqual(new Set(['gitlabs/status']));
  });
});
