import { InternalRequest } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { keyOf, microTimestamp, timestamp } from '@keelson/kube';
import { freePort } from '@keelson/servers';
import { expect, it } from 'vitest';
import {
  conditionOf,
  FINALIZER,
  git,
  held,
  RELEASE,
  SERVICE_NAMESPACE,
  soon,
} from './world.fixture.ts';

const Lease = {
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  plural: 'leases',
  namespaced: true,
};

const upstreamLabelsOf = ({ metadata }) => ({
  'internal-services.appstudio.openshift.io/name': metadata.name,
  'internal-services.appstudio.openshift.io/namespace': metadata.namespace,
  'pipelines.appstudio.openshift.io/type': 'release',
});

const upstreamAnnotationsOf = (request) => ({
  'operator-sdk/primary-resource': keyOf(request),
  'operator-sdk/primary-resource-type': 'InternalRequest.appstudio.redhat.com',
});

/** Upstream is not run here: these write what it leaves behind. They stop the world's service. */
export function takeoverScenarios(world) {
  async function upstreamRun(request, params = {}) {
    return world.local.create({
      apiVersion: 'tekton.dev/v1',
      kind: 'PipelineRun',
      metadata: {
        generateName: 'internalrequest-',
        namespace: SERVICE_NAMESPACE,
        labels: upstreamLabelsOf(request),
        annotations: upstreamAnnotationsOf(request),
      },
      spec: { ...git(), params: Object.entries(params).map(([name, value]) => ({ name, value })) },
    });
  }

  async function left({ run: params, reason, recorded }) {
    const request = await world.submit({}, { finalizers: [FINALIZER] });
    const run = params && (await upstreamRun(request, params));
    if (reason) await report(request, reason, recorded && run);
    return { request, run };
  }

  function report(request, reason, run) {
    const status = reason === 'Succeeded' ? 'True' : 'False';
    const now = timestamp();
    return world.hub.patchStatus(InternalRequest, request.metadata, {
      conditions: [{ type: 'Succeeded', status, reason, message: '', lastTransitionTime: now }],
      startTime: now,
      ...(run && { pipelineRun: keyOf(run) }),
    });
  }

  it('ends every request that was left half done, with no second run', async () => {
    await world.service.stop();
    const cases = await Promise.all([
      left({}),
      left({ run: held }),
      left({ run: held, reason: 'Running' }),
      left({ run: held, reason: 'Running', recorded: true }),
      left({ run: {}, reason: 'Running', recorded: true }),
      left({ run: {}, reason: 'Succeeded', recorded: true }),
    ]);
    for (const { run } of cases.slice(4)) {
      await world.local.waitFor(PipelineRun, run.metadata, (it) => it.status?.completionTime);
    }
    await world.service.start();
    for (const { request, run } of cases.slice(1, 4)) {
      const names = ({ status }) => status?.pipelineRun === keyOf(run);
      await world.hub.waitFor(InternalRequest, request.metadata, names);
      world.tekton.finish(run.metadata);
    }

    for (const { request } of cases) {
      expect(conditionOf(await world.settled(request)).reason).toBe('Succeeded');
      expect(world.runsOf(request)).toHaveLength(1);
      expect(await world.storedRunsOf(request)).toEqual([]);
    }
    expect((await world.current(cases[4].request)).status.results).toEqual({ result: 'Success' });
  });

  it("never touches a stranger's run that a request's status names", async () => {
    await world.service.stop();
    const victim = await upstreamRun({ metadata: { namespace: 'elsewhere', name: 'sign' } }, held);
    const [{ request: tracked }, { request: deleted }] = await Promise.all([left({}), left({})]);
    await Promise.all([tracked, deleted].map((request) => report(request, 'Running', victim)));
    await world.hub.delete(InternalRequest, deleted.metadata);
    await world.service.start();

    expect(conditionOf(await world.settled(tracked)).reason).toBe('Failed');
    await world.hub.waitForDeletion(InternalRequest, deleted.metadata);
    expect((await world.local.get(PipelineRun, victim.metadata)).spec).toEqual(victim.spec);
  });

  it('leaves runs in flight where upstream looks for them, and takes them up again', async () => {
    await world.service.restart();
    const requests = await Promise.all([1, 2].map(() => world.submit({ params: held })));
    const runs = await Promise.all(requests.map(world.running));
    await world.service.stop();
    world.tekton.finish(runs[1].metadata);

    for (const [index, request] of requests.entries()) {
      const { metadata, status } = await world.current(request);
      // Upstream starts a second run unless its lookup, in every namespace, finds the first.
      const labelSelector = Object.entries(upstreamLabelsOf(request))
        .map((label) => label.join('='))
        .join(',');
      const found = await world.local.list(PipelineRun, { labelSelector });
      expect(found).toMatchObject([
        {
          metadata: { uid: runs[index].metadata.uid, annotations: upstreamAnnotationsOf(request) },
        },
      ]);
      expect(found[0].spec.status).toBeUndefined();
      expect(metadata.finalizers).toEqual([FINALIZER]);
      expect(status).toMatchObject({
        conditions: [{ type: 'Succeeded', status: 'False', reason: 'Running' }],
        startTime: expect.any(String),
        pipelineRun: keyOf(found[0]),
      });
    }

    await report(requests[1], 'Succeeded', runs[1]);
    await world.local.delete(PipelineRun, runs[1].metadata);
    await world.service.start();
    world.tekton.finish(runs[0].metadata);
    for (const request of requests) {
      expect(conditionOf(await world.settled(request)).reason).toBe('Succeeded');
      expect(world.runsOf(request)).toHaveLength(1);
    }
  });

  it("starts with upstream's arguments, and stands by while upstream holds its Lease", async () => {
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
      --zap-devel=false -zap-encoder json --zap-log-level=2 --zap-stacktrace-level=error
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
}
