import { refuse } from '@keelson/servers';
import { connectPeer } from '@keelson/testing';
import { expect, it } from 'vitest';
import { gitlab, release } from './manifests.fixture.ts';
import { announcePolicy } from './policy.fixture.ts';
import { conditionOf, SETTLED, useWorld } from './world.fixture.ts';

const world = useWorld();

it('lets no reader take a status for current that it could not renew', async () => {
  const site = await world.site();
  await site.install(release(), gitlab());
  const follower = (await connectPeer(world.cluster, 'hub')).follow('GitLab');
  const becomes = (expected) =>
    expect
      .poll(() => follower.get({ cluster: 'edge', ...site.ref() }), { timeout: 90_000 })
      .toMatchObject(expected);
  await becomes({ state: { health: 'Ready' } });

  const refusals = world.service.proxy.inject(
    refuse(500),
    { resource: 'gitlabs', subresource: 'status' },
    Infinity,
  );
  site.pods({ labels: { app: 'gitaly' } }, 'OOMKilled');
  await becomes({ status: 'Unknown', reason: 'ServiceQuiet' });
  refusals.remove();
  await becomes({ state: { health: 'Failing' } });
});

it('says ObservationFailed, never InstallationNotFound, while it may not list pods', async () => {
  const { cluster, service } = world;
  const site = await world.site();
  const before = await site.install(release(), gitlab());
  const roles = '/apis/rbac.authorization.k8s.io/v1/clusterroles';
  const { items } = await cluster.plane.api.get(
    `${roles}?labelSelector=app.kubernetes.io/name=gitlab-status`,
  );
  const { metadata, rules } = items.find((role) =>
    role.rules?.some(({ resources }) => resources.includes('pods')),
  );
  const path = `${roles}/${metadata.name}`;
  const grant = async (granted, answer) => {
    await cluster.plane.api.patch(path, { rules: granted });
    const user = '--as=system:serviceaccount:keelson-system:gitlab-status';
    await cluster.until(
      'the role has changed',
      async () =>
        (await cluster.kubectl(['auth', 'can-i', 'list', 'pods', '-A', user]).then(
          () => true,
          () => false,
        )) === answer,
    );
  };

  await grant(
    rules.filter(({ resources }) => !resources.includes('pods')),
    false,
  );
  service.proxy.watches.disconnect({ resource: 'pods' });
  const status = await site.shows({
    ready: false,
    Ready: 'Unknown ObservationFailed',
    version: '18.9.1',
  });
  expect(conditionOf(status, 'Ready').message).toMatch(/pods is forbidden.*grant that in a role/);

  await service.restart();
  await site.apply(gitlab({ release: 'gitlab' }, 'new'));
  await site.shows({ ready: false, Ready: 'Unknown ObservationFailed' }, 'new');

  await grant(rules, true);
  expect((await site.shows(SETTLED)).componentStatuses).toEqual(before.componentStatuses);
  await site.shows(SETTLED, 'new');
  expect(JSON.stringify(site.statuses({ name: 'new' }))).not.toContain('InstallationNotFound');
});

it('goes on with its own job while NATS is down, and says what it cannot know', async () => {
  const site = await world.site();
  const policy = await announcePolicy(world, 'edge', site.ref());
  await site.install(release(), gitlab({ tlsPolicyRef: { name: 'gitlab' } }));
  policy.set({ health: 'Ready', reason: 'Enforced', message: '' });
  await site.shows({ TLSReady: 'True PolicyEnforced' });
  await world.sandbox.nats.kill();
  site.pods({ labels: { app: 'sidekiq' } }, 'OOMKilled');
  await site.shows({ Ready: 'False OOMKilled', TLSReady: 'Unknown PolicyNotObserved' });
  await world.sandbox.nats.restart();
  await site.shows({ TLSReady: 'True PolicyEnforced' });
});
