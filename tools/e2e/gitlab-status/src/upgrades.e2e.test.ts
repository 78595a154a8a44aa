import { Deployment, Job } from '@keelson/api-workloads';
import { checkUpgrade } from '@keelson/bus';
import { connectPeer } from '@keelson/testing';
import { describe, it } from 'vitest';
import { gitlab, migrations, release, sidekiq, webservice } from './manifests.fixture.ts';
import { conditionOf, FAST_PROBE, SETTLED, TOKEN_NAMESPACE, useWorld } from './world.fixture.ts';

const OLD = { version: '18.9.1' };
const NEW = { version: '18.10.0' };
const newMigrations = { labels: { app: 'migrations' }, image: NEW.version };

const world = useWorld();

describe.concurrent('an upgrade', () => {
  /** Jobs are ordered by their creation times, which are whole seconds. */
  async function afterTheSecondOf(site, name) {
    const { metadata } = await world.cluster.get(Job, site.ref(name));
    await world.cluster.until(
      'a second has passed',
      () => Date.now() >= Date.parse(metadata.creationTimestamp) + 1000,
    );
  }

  async function askAbout({ namespace }) {
    const hub = await connectPeer(world.cluster, 'hub');
    return (version) =>
      hub.call(checkUpgrade, { name: 'gitlab', version }, { cluster: 'edge', namespace });
  }

  const secretOf = ({ namespace }, name) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name },
    stringData: world.health.adminAccess(namespace),
  });

  it('names the stop that is skipped, and is not allowed without a token', async ({ expect }) => {
    const site = await world.site();
    const ask = await askAbout(site);
    await site.apply(release(OLD), gitlab({ version: '19.0.0' }));
    const status = await site.shows({
      ready: true,
      MigrationsComplete: 'True MigrationsSucceeded',
      Upgradeable: 'False RequiredStopSkipped',
      BackgroundMigrationsComplete: 'Unknown NoToken',
    });
    const { reason, message } = conditionOf(status, 'Upgradeable');
    expect(message).toContain('18.11');
    expect(await ask('19.0.0')).toEqual({ allowed: false, reason, message });
    expect(await ask(NEW.version)).toMatchObject({ allowed: false, reason: 'NoToken' });
    expect(await ask(OLD.version)).toMatchObject({ allowed: true, reason: 'SameVersion' });
  });

  it('waits for background migrations, with the one Secret that it may read', async ({
    expect,
  }) => {
    const site = await world.site(TOKEN_NAMESPACE);
    const ask = await askAbout(site);
    const finished = Array(30).fill('finalized');
    const using = (secretName) =>
      gitlab({ ...FAST_PROBE, ...NEW, adminAPI: { secretName, allowPlainText: true } });
    await site.install(release(OLD), gitlab());
    await site.apply(secretOf(site, 'admin'), secretOf(site, 'other'), using('other'));
    const refused = await site.shows({ Upgradeable: 'Unknown AdminAPIUnavailable' });
    expect(conditionOf(refused, 'Upgradeable').message).toContain(
      `add ${TOKEN_NAMESPACE}/other to`,
    );

    world.health.setBackgroundMigrations(site.namespace, ['failed', ...finished]);
    await site.apply(using('admin'));
    await site.shows({
      Upgradeable: 'False BackgroundMigrationsFailed',
      Degraded: 'True BackgroundMigrationsFailed',
    });
    world.health.setBackgroundMigrations(site.namespace, ['finished', ...finished]);
    expect(await ask(NEW.version)).toMatchObject({ allowed: true, reason: 'UpgradeAllowed' });
    await site.shows({ Upgradeable: 'True UpgradeAllowed' });

    world.health.setBackgroundMigrations(site.namespace, ['finished', ...finished, 'active']);
    await site.apply(migrations({ ...NEW, suffix: 'second' }), webservice(NEW), sidekiq(NEW));
    await site.shows({ ...SETTLED, ...NEW, Upgradeable: 'False BackgroundMigrationsRunning' });
    expect(await ask('18.11.0')).toMatchObject({
      allowed: false,
      reason: 'BackgroundMigrationsRunning',
    });
    const upgraded = site.statuses().filter(({ version }) => version === NEW.version);
    expect(upgraded.map((status) => conditionOf(status, 'Upgradeable').status)).not.toContain(
      'True',
    );
    expect(JSON.stringify(site.statuses()) + world.service.logs()).not.toContain(
      world.health.adminAccess(site.namespace).token,
    );
  });

  it('stays ready through an upgrade, and moves the version only when the last old pod has gone', async ({
    expect,
  }) => {
    const site = await world.site();
    await site.install(release({ ...OLD, replicas: 2 }), gitlab(OLD));
    const finishMigration = site.pods(newMigrations, 'Unready');
    const startSidekiq = site.pods({ labels: { app: 'sidekiq' }, image: NEW.version }, 'Unready');
    const next = { ...NEW, replicas: 2 };
    await site.apply(gitlab(NEW));
    await site.shows({ ...OLD, Progressing: 'False VersionMismatch' });

    await site.apply(migrations({ ...NEW, suffix: 'second' }), webservice(next), sidekiq(next));
    await site.shows({
      ...OLD,
      Progressing: 'True Upgrading',
      MigrationsComplete: 'False MigrationsRunning',
    });

    finishMigration();
    await world.cluster.kubectl([
      '-n',
      site.namespace,
      'rollout',
      'status',
      'deployment/gitlab-webservice',
    ]);
    const halfway = await site.shows({
      ...OLD,
      Progressing: 'True Upgrading',
      MigrationsComplete: 'True MigrationsSucceeded',
    });
    expect(conditionOf(halfway, 'Progressing').message).toContain('moving to 18.10.0');
    expect(site.statuses().map(({ version }) => version)).not.toContain(NEW.version);

    startSidekiq();
    await site.shows({ ...SETTLED, ...NEW });
    expect(site.statuses({ sinceReady: true }).every(({ ready }) => ready)).toBe(true);
  });

  it("follows the Operator's order: pause, first Job, bypass, second Job, roll again", async ({
    expect,
  }) => {
    const site = await world.site();
    const rails = (options) => [
      webservice({ ...NEW, ...options }),
      sidekiq({ ...NEW, ...options }),
    ];
    await site.install(release(OLD), gitlab());
    await site.apply(rails({ bypass: true, spec: { paused: true } }));
    await site.shows({ ...OLD, Progressing: 'True RolloutPaused' });
    await site.apply(migrations({ ...NEW, suffix: 'second-pre' }));
    await site.shows({ ...OLD, MigrationsComplete: 'False PostMigrationsPending' });
    await site.apply(rails({ bypass: true, spec: { paused: false } }));
    await site.shows({ ...NEW, MigrationsComplete: 'False PostMigrationsPending' });
    await site.install(migrations({ ...NEW, suffix: 'second' }), rails());
    expect(site.statuses({ sinceReady: true }).every(({ ready }) => ready)).toBe(true);
  });

  it("is ready but degraded when an upgrade's migration fails, and mends with a newer Job", async ({
    expect,
  }) => {
    const site = await world.site();
    await site.install(release(OLD), gitlab());
    site.pods({ labels: { 'job-name': 'gitlab-migrations-second' } }, 'Failed');
    await site.apply(migrations({ ...NEW, suffix: 'second' }), webservice(NEW), sidekiq(NEW));
    const status = await site.shows({
      ...OLD,
      ready: true,
      MigrationsComplete: 'False MigrationsFailed',
      Degraded: 'True MigrationsFailed',
    });
    expect(conditionOf(status, 'Degraded').message).toContain(
      'Job gitlab-migrations-second for 18.10.0 failed (BackoffLimitExceeded)',
    );

    await afterTheSecondOf(site, 'gitlab-migrations-second');
    await site.apply(migrations({ ...NEW, suffix: 'again' }));
    await site.shows({ ...SETTLED, ...NEW });
  });

  it("blames a first install's migration, while it retries and when it has failed", async () => {
    const site = await world.site();
    site.pods({ labels: { app: 'migrations' } }, 'CrashLoopBackOff');
    await site.apply(release(), gitlab());
    await site.shows({
      MigrationsComplete: 'False MigrationsRunning',
      Ready: 'False MigrationsRunning',
    });
    site.pods({ labels: { app: 'sidekiq' } }, 'CrashLoopBackOff');
    await site.shows({ JobProcessor: 'CrashLoopBackOff' });
    site.pods({ labels: { app: 'migrations' } }, 'Failed');
    await site.shows({
      Ready: 'False MigrationsFailed',
      ApplicationServer: 'MigrationsFailed',
      JobProcessor: 'MigrationsFailed',
    });
  });

  it('takes serving Rails pods as proof of the schema once the Job is pruned', async () => {
    const site = await world.site();
    await site.install(release(), gitlab());
    await world.cluster.delete(Job, site.ref('gitlab-migrations-first'));
    await site.shows({ ready: true, MigrationsComplete: 'True NoMigrationsJob' });
  });

  it('reports a rollout that misses its deadline, with the image that stops it', async ({
    expect,
  }) => {
    const site = await world.site();
    await site.install(release(OLD), gitlab());
    site.pods({ image: NEW.version }, 'ErrImagePull');
    await site.apply(webservice(NEW));
    // An edit that races the start of a rollout can keep its controller from ever timing it.
    await world.cluster.waitFor(
      Deployment,
      site.ref('gitlab-webservice'),
      ({ status }) => conditionOf(status, 'Progressing').reason !== 'NewReplicaSetAvailable',
    );
    await world.cluster.until('the image is named', () =>
      conditionOf(site.statuses().at(-1), 'Progressing').message.includes('cannot pull'),
    );
    await world.cluster.patch(Deployment, site.ref('gitlab-webservice'), {
      spec: { progressDeadlineSeconds: 1 },
    });
    const status = await site.shows({
      ...OLD,
      ready: true,
      Progressing: 'False ProgressDeadlineExceeded',
      Degraded: 'True RolloutStalled',
    });
    expect(conditionOf(status, 'Progressing').message).toContain(
      'cannot pull registry.example.com:5000/webservice:v18.10.0',
    );
  });
});
