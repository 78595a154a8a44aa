import { GitLab } from '@keelson/api-gitlab';
import { WorkBundle } from '@keelson/api-keelson';
import { playUpgrade, versionGivenTo } from '@keelson/demo';
import { afterEach, describe, expect, it } from 'vitest';
import {
  bundle,
  fleetStatus,
  gitlab,
  patiently,
  silently,
  STATUS_AT_THE_END,
  useFleetBeforeUpgrade,
} from './story.fixture.ts';

// A killed leader's Lease would only add a wait of 15 s to each restart.
const fleet = useFleetBeforeUpgrade({ values: () => ({ leaderElection: { enabled: false } }) });

let upgrades = 0;
const story = (at) => playUpgrade(fleet(), silently, { version: `18.9.${++upgrades}`, at });

describe('the story ends correctly, and the bus comes to match the clusters,', () => {
  afterEach(async () => {
    const env = { KEELSON_NATS_URL: fleet().sandbox.nats.url };
    await expect.poll(() => fleetStatus(env), patiently).toEqual(STATUS_AT_THE_END);
  });

  it('with NATS killed and wiped midway', async () => {
    const { hub, edges, sandbox } = fleet();
    const [first, second] = edges;
    const oldVersion = await versionGivenTo(second);
    const bundleSays = (reason: string) =>
      hub.waitFor(WorkBundle, bundle, ({ status }) => {
        const places = [...status.conditions, ...status.clusters];
        return places.some(
          (place) => place.reason === reason && /NATS is unavailable/.test(place.message),
        );
      });

    await story(async (moment) => {
      if (moment === 'Landing') await sandbox.nats.restart({ wipe: true });
      if (moment === 'Held') {
        await sandbox.nats.kill();
        await bundleSays('GateUnreachable');
      }
      if (moment === 'GitalyRecovered') {
        // gitlab-status goes on with its own job, and only the rollout waits.
        await first.cluster.waitForCondition(GitLab, gitlab, { type: 'Ready' });
        await bundleSays('GateUnreachable');
        expect(await versionGivenTo(second)).toBe(oldVersion);
        await sandbox.nats.restart({ wipe: true });
      }
      if (moment === 'PreflightStarted') await sandbox.nats.restart({ wipe: true });
    });
  });

  it.for(['work-distributor', 'internalrequest-controller', 'gitlab-status', 'tls-controller'])(
    'with %s killed at every turn',
    async (name) => {
      const victims = fleet().services.filter(({ release }) => release.name === name);
      expect(victims).not.toEqual([]);
      await story(async () => {
        await Promise.all(victims.map((service) => service.kill()));
        await Promise.all(victims.map((service) => service.start()));
      });
    },
  );
});
