import { GitLab } from '@keelson/api-gitlab';
import { WorkBundle } from '@keelson/api-keelson';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { checkGate } from '@keelson/bus';
import { startUpgrade, upgrade, versionGivenTo } from '@keelson/demo';
import { connectPeer } from '@keelson/testing';
import { beforeAll, expect, it } from 'vitest';
import { bundle, gitlab, silently, useFleetBeforeUpgrade } from './story.fixture.ts';

const fleet = useFleetBeforeUpgrade();
beforeAll(() => upgrade.play(fleet(), silently), 600_000);

const versions = () => Promise.all(fleet().edges.map(versionGivenTo));
const serviceOf = (name: string) => fleet().services.find((service) => service.name === name);

it('a failed preflight changes no cluster, and going back needs no new run', async () => {
  const { hub, tekton } = fleet();
  const good = await hub.get(WorkBundle, bundle);
  const manifests = [
    ...good.spec.manifests,
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'unapproved' } },
  ];
  const preflight = { request: { params: { standInFailure: 'The signature is wrong' } } };
  await hub.patch(WorkBundle, bundle, { spec: { manifests, preflight } });

  const stalled = await hub.waitForCondition(WorkBundle, bundle, {
    type: 'Stalled',
    reason: 'PreflightFailed',
  });
  expect(JSON.stringify(stalled.status.conditions)).toContain('step-approve');
  expect(stalled.status.clusters.map(({ revision }) => revision)).toEqual([
    good.status.revision,
    good.status.revision,
  ]);

  const runs = tekton.runs().length;
  const mended = { request: { params: { standInFailure: null } } };
  await hub.patch(WorkBundle, bundle, {
    spec: { manifests: good.spec.manifests, preflight: mended },
  });
  const back = await hub.waitForCondition(WorkBundle, bundle, { type: 'Ready' });
  expect([back.status.revision, tekton.runs().length]).toEqual([good.status.revision, runs]);
});

it('a certificate that is not issued holds the rollout', async () => {
  const { hub, edges } = fleet();
  const [{ cluster, certManager }] = edges;
  const policy = { namespace: 'gateways', name: 'gitlab' };
  const issue = certManager.hold(policy.namespace);
  await cluster.patch(TLSPolicy, policy, { spec: { commonName: 'gitlab.example.com' } });
  await cluster.waitForCondition(GitLab, gitlab, { type: 'TLSReady', status: 'False' });

  await startUpgrade(fleet(), '18.9.2');
  await hub.waitFor(WorkBundle, bundle, ({ status }) =>
    status.clusters[0].message?.includes('Waiting for TLSPolicy gateways/gitlab'),
  );
  expect(await versions()).toEqual(['18.9.2', '18.9.1']);

  issue();
  await hub.waitForCondition(WorkBundle, bundle, { type: 'Ready' });
  expect(await versions()).toEqual(['18.9.2', '18.9.2']);
});

it('TLSReady is Unknown while the tls-controller is quiet', async () => {
  const [{ cluster }] = fleet().edges;
  await serviceOf('edge-1-tls-controller').stop();
  const quiet = await cluster.waitForCondition(GitLab, gitlab, {
    type: 'TLSReady',
    status: 'Unknown',
  });
  expect(JSON.stringify(quiet.status.conditions)).toContain('is not sending heartbeats');
  await serviceOf('edge-1-tls-controller').start();
  await cluster.waitForCondition(GitLab, gitlab, { type: 'TLSReady' });
});

it('a failed migration stops the rollout, though the old pods still serve', async () => {
  const { hub, edges } = fleet();
  const [{ cluster, kubelet }] = edges;
  const [oldVersion] = await versions();
  kubelet.steer({ labels: { app: 'migrations' } }, 'Failed');
  await startUpgrade(fleet(), '18.10.0');

  const stalled = await hub.waitForCondition(WorkBundle, bundle, { type: 'Stalled' });
  expect(stalled.status.clusters).toMatchObject([
    { name: 'edge-1', state: 'Failed', message: expect.stringContaining('migrations') },
    { name: 'edge-2', state: 'Waiting' },
  ]);
  await cluster.waitForCondition(GitLab, gitlab, { type: 'MigrationsComplete', status: 'False' });
  const serving = await cluster.waitForCondition(GitLab, gitlab, { type: 'Ready' });
  expect(serving.status.version).toBe(oldVersion);
  expect(await versions()).toEqual(['18.10.0', oldVersion]);

  // The gate would have stopped it too, had the failed Job not been part of the bundle.
  const bus = await connectPeer(hub, 'hub');
  const verdict = await bus.call(checkGate.GitLab, gitlab, { ...gitlab, cluster: cluster.name });
  expect(verdict).toMatchObject({
    passed: false,
    reason: expect.stringMatching(/Migration.*Failed/),
  });
});
