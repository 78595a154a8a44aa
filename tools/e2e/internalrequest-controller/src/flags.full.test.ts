import { microTimestamp } from '@keelson/kube';
import { freePort } from '@keelson/servers';
import { describe, expect, it } from 'vitest';
import { conditionOf, RELEASE, SERVICE_NAMESPACE, soon, useWorld } from './world.fixture.ts';

const world = useWorld();

const Lease = {
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  plural: 'leases',
  namespaced: true,
};

describe('--remote-cluster-qps', () => {
  it('spaces out the calls to the remote cluster', async ({ onTestFinished }) => {
    const qps = 4;
    await world.service.deploy({ extraArgs: [`--remote-cluster-qps=${qps}`] });
    onTestFinished(() => world.service.upgrade({ extraArgs: [] }));
    await world.service.restart();
    const namespace = await world.hub.createNamespace('tenant');
    const beganMs = performance.now();
    const requests = await Promise.all(
      ['a', 'b', 'c', 'd'].map((name) => world.submit({}, { namespace, name })),
    );
    await Promise.all(requests.map(world.settled));

    // A lower bound, which a slow machine can only make easier to meet.
    const calls = world.remote.proxy.requests.filter((call) => call.namespace === namespace);
    expect(calls.length).toBeGreaterThanOrEqual(12);
    expect(performance.now() - beganMs).toBeGreaterThan(((calls.length - 1) * 1000) / qps);
  });
});

it("starts with upstream's arguments, and stands by while upstream holds its Lease", async ({
  onTestFinished,
}) => {
  onTestFinished(() => world.service.upgrade({ leaderElection: { enabled: false } }));
  await world.service.stop();
  const ref = { namespace: SERVICE_NAMESPACE, name: 'b548bb9d.redhat.com' };
  const spec = {
    holderIdentity: 'upstream',
    leaseDurationSeconds: 3600,
    renewTime: microTimestamp(),
  };
  await world.local.apply({ apiVersion: Lease.apiVersion, kind: 'Lease', metadata: ref, spec });
  const request = await world.submit();
  const account = { namespace: SERVICE_NAMESPACE, serviceAccount: 'internalrequest-controller' };
  await world.service.deploy({ leaderElection: { enabled: true } });
  const local = await world.local.connectAs({ ...account, proxy: true });
  const args = `-remote-cluster-config-file ${world.remote.kubeconfigFile} --leader-elect
      --metrics-bind-address=0 -health-probe-bind-address=127.0.0.1:${await freePort()}
      --allowed-revision=main --zap-devel=false -zap-encoder json --zap-log-level=2 --zap-stacktrace-level=error
      --zap-time-encoding=iso8601`;
  const ours = world.sandbox.servers.spawn({
    name: 'drop-in',
    command: process.execPath,
    args: [RELEASE.bundle, ...args.split(/\s+/)],
    env: { SERVICE_NAMESPACE, KUBECONFIG: local.kubeconfigFile },
  });

  const leaseReads = () => local.proxy.requests.filter(({ name }) => name === ref.name);
  await ours.waitFor('it has looked at the Lease twice', () => leaseReads().length >= 2);
  expect((await world.current(request)).metadata).toEqual(request.metadata);
  expect(local.proxy.writes).toEqual([]);

  await world.local.patch(Lease, ref, { spec: { holderIdentity: '' } });
  expect(conditionOf(await world.settled(request)).reason).toBe('Succeeded');
  await soon(() => expect(ours.log()).toContain('"level":"debug"'));
  await ours.stop();
  // On the way back, upstream need not wait for the Lease to expire.
  expect((await world.local.get(Lease, ref)).spec.holderIdentity ?? '').toBe('');
});
