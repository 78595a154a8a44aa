import { GitLab } from '@keelson/api-gitlab';
import { checkGate } from '@keelson/bus';
import { connectPeer, statesIn } from '@keelson/testing';
import { describe, it, onTestFinished } from 'vitest';
import { gitlab, migrations, release, sidekiq, webservice } from './manifests.fixture.ts';
import { announcePolicy } from './policy.fixture.ts';
import { conditionOf, SETTLED, useWorld } from './world.fixture.ts';

const NO_SECOND_PROBE = { probe: { interval: '1h' } };

const world = useWorld();

describe('on the bus', () => {
  async function gateOf({ namespace }) {
    const hub = await connectPeer(world.cluster, 'hub');
    return (name = 'gitlab') =>
      hub.call(checkGate.GitLab, { name }, { cluster: 'edge', namespace });
  }

  it.concurrent('announces an outage, the recovery and the deletion', async ({ expect }) => {
    const site = await world.site();
    const states = await statesIn(world.cluster, site.namespace);
    const announces = (state) =>
      expect.poll(() => states.at(-1), { timeout: 60_000 }).toMatchObject(state);

    await site.install(release(), gitlab());
    await announces({ service: 'gitlab-status', health: 'Ready', details: { version: '18.9.1' } });
    const recover = site.pods({ labels: { app: 'gitaly' } }, 'CrashLoopBackOff');
    await announces({ health: 'Failing', reason: 'GitalyNotResponding' });
    recover();
    await announces({ health: 'Ready', reason: 'Serving' });
    await world.cluster.delete(GitLab, site.ref());
    await announces({ deleted: true });
  });

  it.concurrent(
    'shows TLSReady from a policy in another cluster, and Unknown once its service is quiet',
    async ({ expect }) => {
      const site = await world.site();
      const tlsPolicyRef = { cluster: 'gateways', namespace: 'ingress', name: 'gitlab' };
      await site.install(release(), gitlab({ tlsPolicyRef }));
      await site.shows({ TLSReady: 'Unknown PolicyNotObserved' });
      const policy = await announcePolicy(world, 'gateways', tlsPolicyRef);
      await site.shows({ TLSReady: 'False PolicyNotFound' });
      policy.set({ health: 'Failing', reason: 'Unknown', message: 'the Issuer is not ready' });
      const status = await site.shows({ TLSReady: 'False PolicyNotEnforced', ready: true });
      expect(conditionOf(status, 'TLSReady').message).toMatch(
        /ingress\/gitlab on gateways.*the Issuer is not ready/,
      );
      policy.set({ health: 'Ready', reason: 'Enforced', message: '' });
      await site.shows({ TLSReady: 'True PolicyEnforced' });
      await policy.close();
      await site.shows({ TLSReady: 'Unknown PolicyNotObserved' });
      await site.apply(gitlab());
      expect(conditionOf(await site.shows(SETTLED), 'TLSReady')).toBeUndefined();
    },
  );

  it.concurrent(
    'answers a gate from a new probe, while the status still says ready',
    async ({ expect }) => {
      const site = await world.site();
      const gate = await gateOf(site);
      await site.install(release(), gitlab(NO_SECOND_PROBE));
      expect(await gate()).toEqual({ passed: true, reason: 'UpToDate', message: '18.9.1 serves' });
      site.checks({ gitaly: { default: false } });
      expect(await gate()).toMatchObject({ passed: false, reason: 'GitalyNotResponding' });
      await site.shows(SETTLED);
      site.checks((_, response) => response.writeHead(404).end());
      expect(await gate()).toMatchObject({
        passed: false,
        message: expect.stringContaining('404'),
      });
      site.checks(() => undefined);
      expect(await gate()).toMatchObject({ passed: false, reason: 'ProbeTimedOut' });
      expect(await gate('other')).toMatchObject({ passed: false, reason: 'NotFound' });
    },
  );

  it('answers a gate from live reads, while its watches lag', async ({ expect }) => {
    const site = await world.site();
    const gate = await gateOf(site);
    await site.install(release(), gitlab(NO_SECOND_PROBE));
    onTestFinished(world.service.proxy.watches.hold({}));
    const next = { version: '18.10.0' };
    const finish = site.pods({ labels: { app: 'migrations' } }, 'Unready');
    await site.apply(gitlab({ ...NO_SECOND_PROBE, ...next }));
    expect(await gate()).toMatchObject({ passed: false, reason: 'VersionMismatch' });
    await site.apply(migrations({ ...next, suffix: 'second' }), webservice(next), sidekiq(next));
    expect(await gate()).toMatchObject({ passed: false, reason: 'MigrationsRunning' });
    site.pods({ labels: { app: 'migrations' } }, 'Failed');
    finish();
    await world.cluster.until(
      'the gate sees the failure',
      async () => (await gate()).reason === 'MigrationsFailed',
    );
    expect(site.statuses().at(-1).observedGeneration).toBe(1);
  });
});
