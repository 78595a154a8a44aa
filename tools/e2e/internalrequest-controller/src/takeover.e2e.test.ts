import { InternalRequest } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { keyOf, timestamp } from '@keelson/kube';
import { describe, expect, it } from 'vitest';
import { conditionOf, FINALIZER, git, held, SERVICE_NAMESPACE, useWorld } from './world.fixture.ts';

const upstreamLabelsOf = ({ metadata }) => ({
  'internal-services.appstudio.openshift.io/name': metadata.name,
  'internal-services.appstudio.openshift.io/namespace': metadata.namespace,
  'pipelines.appstudio.openshift.io/type': 'release',
});

const upstreamAnnotationsOf = (request) => ({
  'operator-sdk/primary-resource': keyOf(request),
  'operator-sdk/primary-resource-type': 'InternalRequest.appstudio.redhat.com',
});

const world = useWorld();

// Upstream is not run here: these write what it leaves behind.
describe('moving over from upstream, and back', () => {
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
    await world.local.delete(PipelineRun, victim.metadata);
  });

  it('leaves runs in flight where upstream looks for them, and takes them up again', async () => {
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
});
