import { GitLab } from '@keelson/api-gitlab';
import { WorkBundle } from '@keelson/api-keelson';
import { startUpgrade, versionGivenTo } from '@keelson/demo';
import { expect, it } from 'vitest';
import { bundle, gitlab, keelson, patiently, useFleetBeforeUpgrade } from './story.fixture.ts';

const fleet = useFleetBeforeUpgrade();

const versions = () => Promise.all(fleet().edges.map(versionGivenTo));
const firstClusterSays = (words: string) =>
  fleet().hub.waitFor(WorkBundle, bundle, ({ status }) =>
    status.clusters[0].message?.includes(words),
  );

async function giveToken({ cluster, gitlab: standIn }) {
  const run = (line: string) => cluster.kubectl(['-n', gitlab.namespace, ...line.split(' ')]);
  const { url, token } = standIn.adminAccess(gitlab.namespace);
  await run(`create secret generic admin --from-literal url=${url} --from-literal token=${token}`);
  await run('create role token --verb get --resource secrets --resource-name admin');
  await run('create rolebinding token --role token --serviceaccount keelson-system:gitlab-status');
  await cluster.patch(GitLab, gitlab, {
    spec: { adminAPI: { secretName: 'admin', allowPlainText: true } },
  });
}

it('no cluster skips a stop, or starts before its background migrations have finished', async () => {
  const { hub, edges, sandbox } = fleet();
  edges[0].gitlab.setBackgroundMigrations(gitlab.namespace, ['active']);
  await Promise.all(edges.map(giveToken));
  await hub.patch(WorkBundle, bundle, { spec: { upgradeChecks: [{ kind: 'GitLab', ...gitlab }] } });

  await startUpgrade(fleet(), '19.0.0');
  await firstClusterSays('skips the required stop 18.11');
  const status = () =>
    keelson(['status', '--cluster=edge-1'], { KEELSON_NATS_URL: sandbox.nats.url });
  await expect.poll(status, patiently).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/^Failing +edge-1 +WorkBundle +platform\/gitlab .*stop 18.11/m),
  });
  expect(await versions()).toEqual(['18.8.4', '18.8.4']);

  await startUpgrade(fleet(), '18.11.0');
  await firstClusterSays('main_1 Backfill1 (active)');
  expect((await versions())[0]).toBe('18.8.4');

  edges[0].gitlab.setBackgroundMigrations(gitlab.namespace, ['finished']);
  await hub.waitForCondition(WorkBundle, bundle, { type: 'Ready' });
  expect(await versions()).toEqual(['18.11.0', '18.11.0']);
});
