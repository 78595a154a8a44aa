import { InternalRequest } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { upstreamDir } from '@keelson/sandbox';
import { describe, expect, it } from 'vitest';
import { busScenarios } from './bus.fixture.ts';
import { configScenarios } from './config.fixture.ts';
import { observedScenarios } from './observed.fixture.ts';
import {
  CATALOG,
  conditionOf,
  FINALIZER,
  held,
  pipeline,
  soon,
  useWorld,
} from './world.fixture.ts';

const world = useWorld({ nats: true, values: { acceptCallsFrom: ['hub'] } });

/** Every version of the requests in a namespace, as a client's watch sees them. */
async function record(namespace, onTestFinished) {
  const versions = [];
  const path = `/apis/appstudio.redhat.com/v1alpha1/namespaces/${namespace}/internalrequests`;
  onTestFinished(await world.hub.plane.api.watch(path, ({ object }) => versions.push(object)));
  return versions;
}

describe.concurrent('a request', () => {
  it('runs once and gets its results, in six writes', async ({ onTestFinished }) => {
    const namespace = await world.hub.createNamespace('tenant');
    const versions = await record(namespace, onTestFinished);
    const standInResults = JSON.stringify({ digest: 'sha256:abc', tags: ['a', 'b'] });
    const labels = { 'internal-services.appstudio.openshift.io/group-id': 'seven' };
    const request = await world.submit(
      { params: { ...held, standInResults } },
      { namespace, labels },
    );
    const run = await world.running(request);
    expect(run.metadata.labels).toMatchObject(labels);
    world.tekton.finish(run.metadata);
    await world.settled(request);

    const pipelineRun = `internal-services/${run.metadata.name}`;
    const results = { digest: 'sha256:abc', tags: '["a","b"]' };
    const summary = ({ metadata, status }) => [
      metadata.finalizers,
      status?.conditions.map((it) => `${it.type}=${it.status} ${it.reason}`),
      status?.pipelineRun,
      status?.results,
    ];
    await soon(() =>
      expect(versions.map(summary)).toEqual([
        [undefined, undefined, undefined, undefined],
        [[FINALIZER], undefined, undefined, undefined],
        [[FINALIZER], ['Succeeded=False Running'], pipelineRun, undefined],
        [[FINALIZER], ['Succeeded=True Succeeded'], pipelineRun, results],
        [undefined, ['Succeeded=True Succeeded'], pipelineRun, results],
      ]),
    );
    expect(world.runsOf(request)).toHaveLength(1);
    expect(await world.storedRunsOf(request)).toEqual([]);
    const calls = [
      ...world.remote.proxy.requests.filter((it) => it.namespace === namespace),
      ...world.service.proxy.requests.filter((it) => it.name === run.metadata.name),
    ];
    expect(calls.map(({ verb }) => verb).join(' ')).toBe('patch patch patch patch create delete');
  });

  it('says which task failed and why, and keeps its results', async () => {
    const request = await world.submit({ params: { standInFailure: 'the key has expired' } });
    expect((await world.settled(request)).status).toMatchObject({
      conditions: [{ status: 'False', reason: 'Failed' }],
      results: { result: 'Success' },
    });
    expect(conditionOf(await world.current(request)).message).toMatch(
      /^Failed: Tasks Completed: 1 .*\nTask "sign" failed: Failed: the key has expired$/,
    );
  });

  it.each([
    [{ pipeline: pipeline('gti', {}) }, 'CouldntGetPipeline: '],
    [{ params: held, timeouts: { pipeline: '1s' } }, 'PipelineRunTimeout: '],
  ])("fails with Tekton's reason: %j", async (spec, reason) => {
    expect(conditionOf(await world.settled(await world.submit(spec)))).toMatchObject({
      reason: 'Failed',
      message: expect.stringMatching(`^${reason}`),
    });
  });

  it('may have a name of 253 characters', async () => {
    const request = await world.submit({}, { name: `${'a.'.repeat(126)}a` });
    expect(conditionOf(await world.settled(request)).reason).toBe('Succeeded');
  });

  it('is rejected in one write when its namespace is not allowed', async () => {
    const namespace = await world.hub.createNamespace('stranger');
    const request = await world.submit({}, { namespace });
    const { status } = await world.settled(request);
    expect(Object.keys(status)).toEqual(['conditions']);
    expect(status.conditions).toMatchObject([
      { status: 'False', reason: 'Rejected', message: expect.stringContaining(namespace) },
    ]);
    expect(world.remote.proxy.writes.filter((it) => it.namespace === namespace)).toHaveLength(1);
    const labels = { namespace, request: 'sign', reason: 'Rejected', succeeded: 'false' };
    await soon(async () =>
      expect(await world.service.metric('internal_request_attempt_total', labels)).toBe(1),
    );
  });

  const url = { name: 'url', value: CATALOG };
  it.each([
    [null, 'no spec'],
    [{ timeouts: { pipeline: '1d' } }, '"1d", which is not a duration'],
    [{ pipeline: { pipelineRef: { resolver: 'git', params: [url, url] } } }, 'given twice'],
    [{ pipeline: pipeline('cluster', { name: 'a', namespace: 'b' }) }, '"namespace" itself'],
    [{ params: { a: '$(tasks.x.results.y)' } }, 'cannot use result expressions'],
    [{ timeouts: { pipeline: '-1m' } }, 'should be >= 0'],
    [{ timeouts: { pipeline: '5m', tasks: '6m' } }, '6m0s should be <= pipeline'],
    [{ timeouts: { pipeline: '5m', finally: '0' } }, '(no timeout)'],
    [{ timeouts: { pipeline: '0', tasks: '3m', finally: '3m' } }, '3m0s + 3m0s'],
  ])('is rejected with the cause when it can never run: %j', async (spec, cause) => {
    const request = await world.submit(spec);
    expect(conditionOf(await world.settled(request))).toMatchObject({
      reason: 'Rejected',
      message: expect.stringContaining(cause),
    });
    expect(world.runsOf(request)).toEqual([]);
  });

  it('fails, and is not run again, when its run is deleted', async () => {
    const request = await world.submit({ params: held });
    await world.local.delete(PipelineRun, (await world.running(request)).metadata);
    expect(conditionOf(await world.settled(request))).toMatchObject({
      reason: 'Failed',
      message: expect.stringContaining('was deleted'),
    });
    expect(world.runsOf(request)).toHaveLength(1);
  });

  it('goes, when deleted, only after its run has stopped and gone', async () => {
    const request = await world.submit({ params: { ...held, standInStopSeconds: '3000' } });
    const { metadata: run } = await world.running(request);
    await world.hub.delete(InternalRequest, request.metadata);
    await world.local.waitFor(PipelineRun, run, ({ spec }) => spec.status === 'Cancelled');
    expect(await world.current(request)).toBeDefined();

    const conditions = [{ type: 'Succeeded', status: 'False', reason: 'Cancelled' }];
    await world.local.patchStatus(PipelineRun, run, { conditions });
    await world.hub.waitForDeletion(InternalRequest, request.metadata);
    expect(await world.storedRunsOf(request)).toEqual([]);
  });

  it("keeps another owner's finalizer", async () => {
    const request = await world.submit({}, { finalizers: ['example.com/audit'] });
    expect((await world.settled(request)).metadata.finalizers).toEqual(['example.com/audit']);
  });

  it('gets its own run and results when its name was used before', async () => {
    const first = await world.submit({ params: held });
    await world.running(first);
    await world.hub.delete(InternalRequest, first.metadata);
    await world.hub.waitForDeletion(InternalRequest, first.metadata);
    const params = { standInResults: '{"attempt":"2"}' };
    const second = await world.submit({ params }, { namespace: first.metadata.namespace });
    expect((await world.settled(second)).status.results).toEqual({ attempt: '2' });
    expect(world.runsOf(second)).toHaveLength(2);
  });
});

describe.concurrent('the bus', () => busScenarios(world));

describe('the config', () => configScenarios(world));

describe.runIf(upstreamDir)('beside what upstream wrote', () => observedScenarios(world));

describe('the controller', () => {
  it("serves upstream's metrics, and all that its alerts need", async () => {
    const request = await world.submit({ params: held });
    const run = await world.running(request);
    const metric = (name, labels) =>
      world.service.metric(`internal_request_attempt_${name}`, labels);
    await soon(async () => expect(await metric('concurrent_requests')).toBe(1));
    world.tekton.finish(run.metadata);
    await world.settled(request);

    const { namespace } = request.metadata;
    const labels = { namespace, request: 'sign', reason: 'Succeeded', succeeded: 'true' };
    expect(await metric('concurrent_requests')).toBe(0);
    expect(await metric('total', labels)).toBe(1);
    expect(await metric('duration_seconds_bucket', { ...labels, le: '3600' })).toBe(1);
    expect(await world.service.unservedAlertMetrics()).toEqual([]);
  });

  it('was never refused a call, and touched nothing but requests on the remote', async () => {
    const remoteCalls = await world.remote.requests();
    const calls = [...remoteCalls, ...(await world.service.requests())];
    expect(calls.filter(({ status }) => status === 403)).toEqual([]);
    expect([...new Set(remoteCalls.map(({ resource }) => resource))]).toEqual(['internalrequests']);
    expect(await world.local.kubectl(['get', 'crds'])).not.toContain('internalrequests');
  });
});
