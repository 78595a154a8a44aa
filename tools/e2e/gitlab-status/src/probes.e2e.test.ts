import { GitLab } from '@keelson/api-gitlab';
import { describe, it } from 'vitest';
import {
  gitlab,
  migrations,
  release,
  sidekiq,
  statefulSet,
  webservice,
} from './manifests.fixture.ts';
import { conditionOf, FAST_PROBE, SETTLED, useWorld } from './world.fixture.ts';

const allExternal = () => [migrations(), webservice(), sidekiq()];

const world = useWorld();

describe.concurrent('the probe', () => {
  it('names the one shard that fails behind a 200', async ({ expect }) => {
    const site = await world.site();
    await site.install(allExternal(), statefulSet('gitaly', { replicas: 2 }), gitlab(FAST_PROBE));
    site.checks({ gitaly: { default: true, archive: false } });
    const status = await site.shows({ ready: false, GitalyReady: 'False GitalyNotResponding' });
    expect(conditionOf(status, 'GitalyReady').message).toMatch(/fails: shard archive \([^;]*$/);
  });

  it('lets the probe decide for an external database, Redis and Gitaly', async ({ expect }) => {
    const site = await world.site();
    await site.install(allExternal(), gitlab(FAST_PROBE));
    for (const [reason, checks] of [
      ['DatabaseNotResponding', { database: false }],
      ['RedisNotResponding', { redis: false }],
      ['GitalyNotResponding', { gitaly: { default: false } }],
      [
        'DatabaseNotResponding',
        (_, response) =>
          response.writeHead(500).end('{"status":"failed","message":"PG::ConnectionBad"}'),
      ],
    ]) {
      site.checks(checks);
      await site.shows({ Ready: `False ${reason}`, PersistentBackendsReady: `False ${reason}` });
    }
    site.checks({});
    const { componentStatuses } = await site.shows(SETTLED);
    expect(componentStatuses.map(({ name }) => name)).toEqual([
      'ApplicationServer',
      'JobProcessor',
    ]);
  });

  it('probes at once when asked to, and echoes the request', async ({ expect }) => {
    const site = await world.site();
    await site.install(allExternal(), gitlab({ probe: { interval: '1h' } }));
    site.checks({ redis: false });
    const annotations = { 'reconcile.keelson.dev/requestedAt': 'now' };
    await world.cluster.patch(GitLab, site.ref(), { metadata: { annotations } });
    const status = await site.shows({ Ready: 'False RedisNotResponding' });
    expect(status.lastHandledReconcileAt).toBe('now');
  });

  it('is never ready when an external backend is down from the start', async ({ expect }) => {
    const site = await world.site();
    site.checks({ gitaly: { default: false } });
    await site.apply(allExternal(), gitlab());
    await site.shows({ Ready: 'False GitalyNotResponding', JobProcessor: 'running' });
    expect(site.statuses().map(({ ready }) => ready)).not.toContain(true);
  });

  it('leaves external backends unknown, and stays ready, when the answer says nothing', async ({
    expect,
  }) => {
    const site = await world.site();
    await site.install(allExternal(), gitlab(FAST_PROBE));
    const endless = (response) => {
      while (response.write('x'.repeat(65_536)));
      response.once('drain', () => endless(response));
    };
    for (const [words, answer] of [
      ['ipWhitelist', (response) => response.writeHead(404).end()],
      ['answers 200 without', (response) => response.end('<h1>Sign in</h1>')],
      [
        'answers 302 without',
        (response) => response.writeHead(302, { location: '/users/sign_in' }).end(),
      ],
      ['more than 256 KiB', endless],
      ['NetworkPolicy', (response) => response.destroy()],
    ]) {
      site.checks((_, response) => answer(response));
      await world.cluster.until(`the status says "${words}"`, () =>
        conditionOf(site.statuses().at(-1), 'PersistentBackendsReady').message.includes(words),
      );
      await site.shows({
        PersistentBackendsReady: 'Unknown ExternalNotObserved',
        GitalyReady: 'Unknown ExternalNotObserved',
      });
    }
    expect(site.statuses({ sinceReady: true }).every(({ ready }) => ready)).toBe(true);
  });

  it('follows the workloads while a probe gets no answer', async ({ expect }) => {
    const site = await world.site();
    const open = new Set();
    site.checks((_, response) => open.add(response.on('close', () => open.delete(response))));
    await site.apply(release(), gitlab(FAST_PROBE));
    await site.shows({ ready: true, PersistentBackendsReady: 'Unknown ExternalNotObserved' });
    site.pods({ labels: { app: 'sidekiq' } }, 'CrashLoopBackOff');
    await site.shows({ Ready: 'False CrashLoopBackOff' });
    await world.cluster.until('one probe is waiting', () => open.size === 1);
    expect(
      site.statuses().flatMap(({ backendChecks }) => backendChecks.map(({ result }) => result)),
    ).not.toContain('Failed');
  });
});
