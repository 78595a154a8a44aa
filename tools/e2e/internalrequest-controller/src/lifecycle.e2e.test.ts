import { InternalRequest } from '@keelson/api-konflux';
import { PipelineRun, TaskRun } from '@keelson/api-tekton';
import { timestamp } from '@keelson/kube';
import { describe, expect, it } from 'vitest';
import {
  CATALOG,
  conditionOf,
  FINALIZER,
  git,
  held,
  pipeline,
  soon,
  useWorld,
} from './world.fixture.ts';

const world = useWorld();

/** Every version of the requests in a namespace, as a client's watch sees them. */
async function record(namespace, onTestFinished) {
  const versions = [];
  const path = `/apis/appstudio.redhat.com/v1alpha1/namespaces/${namespace}/internalrequests`;
  onTestFinished(await world.hub.plane.api.watch(path, ({ object }) => versions.push(object)));
  return versions;
}

describe.concurrent('a request', () => {
  it('runs once and gets its results, in seven writes', async ({ onTestFinished }) => {
    const namespace = await world.hub.createNamespace('tenant');
    const versions = await record(namespace, onTestFinished);
    const standInResults = JSON.stringify({ tags: ['a', 'b'] });
    const labels = { 'internal-services.appstudio.openshift.io/group-id': 'seven' };
    const request = await world.submit(
      {
        pipeline: git({ pathInRepo: 'pipelines/publish.yaml' }),
        params: { ...held, standInResults },
      },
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
    expect(calls.map(({ verb }) => verb).join(' ')).toBe(
      'patch patch patch patch create patch delete',
    );
  });

  it('says which task and step failed, and keeps its results', async () => {
    const request = await world.submit({ params: { standInFailure: 'the key has expired' } });
    expect((await world.settled(request)).status).toMatchObject({
      conditions: [{ status: 'False', reason: 'Failed' }],
      results: { result: 'Success' },
    });
    expect(conditionOf(await world.current(request)).message).toMatch(
      /^Failed: Tasks Completed: 1 .*\nTask "sign" failed: StepFailed: "step-sign" exited with code 1: Error$/,
    );
  });

  it.each([
    [{ pipeline: git({ pathInRepo: 'pipelines/absent.yaml' }) }, 'CouldntGetPipeline: '],
    [{ params: held, timeouts: { tasks: '1s' } }, 'PipelineRunTimeout: '],
  ])("fails with Tekton's reason: %j", async (spec, reason) => {
    expect(conditionOf(await world.settled(await world.submit(spec)))).toMatchObject({
      reason: 'Failed',
      message: expect.stringMatching(`^${reason}`),
    });
  });

  it('passes on what it says under spec.pipeline', async () => {
    const params = [{ name: 'standInResults', value: '{"result":"listed"}' }];
    const own = { params, serviceAccountName: 'default', timeouts: { pipeline: '20m' } };
    const request = await world.submit({ pipeline: { ...git(), ...own } });
    expect((await world.settled(request)).status.results).toEqual({ result: 'listed' });
    expect(world.runsOf(request)[0].spec).toMatchObject({
      taskRunTemplate: { serviceAccountName: 'default' },
      timeouts: { pipeline: '20m0s' },
    });
  });

  it('is judged and run whole when it is too large for the cache', async () => {
    const snapshot = 'x'.repeat(50_000);
    const labels = { size: 'large' };
    const [sound, stray] = await Promise.all([
      world.submit({ params: { snapshot } }, { labels }),
      world.submit({ params: { snapshot, taskGitRevision: 'wip' } }),
    ]);
    expect(conditionOf(await world.settled(stray)).reason).toBe('Rejected');
    expect(conditionOf(await world.settled(sound)).reason).toBe('Succeeded');
    expect(world.runsOf(sound)).toMatchObject([
      { metadata: { labels }, spec: { params: [{ name: 'snapshot', value: snapshot }] } },
    ]);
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
    [{ pipeline: pipeline('http', { url: CATALOG }) }, 'allowedResolvers'],
    [{ pipeline: git({ revision: 'refs/pull/1/head' }) }, 'allowedRevisions'],
    [{ serviceAccount: 'signer' }, 'allowedServiceAccounts'],
    [{ pipeline: { ...git(), serviceAccountName: 'signer' } }, 'allowedServiceAccounts'],
    [{ params: { taskGitUrl: `${CATALOG}.fork` } }, 'allowedGitResolverURLs'],
    [
      { pipeline: { ...git(), params: [{ name: 'taskGitRevision', value: 'wip' }] } },
      'allowedRevisions',
    ],
    [{ params: { a: '$(tasks.x.results.y)' } }, 'cannot use result expressions'],
    [{ timeouts: { pipeline: '-1m' } }, 'should be >= 0'],
    [{ timeouts: { pipeline: '5m', tasks: '6m' } }, '6m0s should be <= pipeline'],
    [{ timeouts: { pipeline: '5m', finally: '0' } }, '(no timeout)'],
    [{ timeouts: { pipeline: '0', tasks: '3m', finally: '3m' } }, '3m0s + 3m0s'],
  ])('is rejected with the cause when it may not or cannot run: %j', async (spec, cause) => {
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

  it("keeps another owner's finalizer", async () => {
    const request = await world.submit({}, { finalizers: ['example.com/audit'] });
    expect((await world.settled(request)).metadata.finalizers).toEqual(['example.com/audit']);
  });

  it('gets its own run and results when its name was used before', async () => {
    const first = await world.submit({ params: held });
    await world.running(first);
    await world.hub.delete(InternalRequest, first.metadata);
    await world.hub.waitForDeletion(InternalRequest, first.metadata);
    const params = { standInResults: '{"result":"second"}' };
    const second = await world.submit({ params }, { namespace: first.metadata.namespace });
    expect((await world.settled(second)).status.results).toEqual({ result: 'second' });
    expect(world.runsOf(second)).toHaveLength(2);
  });
});

describe('while Tekton is down', () => {
  it('a request fails at its timeout, and leaves no run to start later', async ({
    onTestFinished,
  }) => {
    onTestFinished(world.tekton.pause());
    const request = await world.submit({ timeouts: { pipeline: '1s' } });
    expect(conditionOf(await world.settled(request))).toMatchObject({
      reason: 'Failed',
      message: expect.stringContaining('so nothing was run'),
    });
    expect(await world.storedRunsOf(request)).toEqual([]);
  });
});

describe('a deleted request', () => {
  it('goes only after its run and its tasks have stopped, and the run has gone', async ({
    onTestFinished,
  }) => {
    const request = await world.submit({ params: held });
    const { metadata: run, status } = await world.running(request);
    const task = { namespace: run.namespace, name: status.childReferences[0].name };
    const resume = world.tekton.pause();
    onTestFinished(resume);
    await world.hub.delete(InternalRequest, request.metadata);
    await world.local.waitFor(PipelineRun, run, ({ spec }) => spec.status === 'Cancelled');
    expect(await world.current(request)).toBeDefined();

    const conditions = [
      { type: 'Succeeded', status: 'False', reason: 'Cancelled', lastTransitionTime: timestamp() },
    ];
    const looks = () =>
      world.service.proxy.requests.filter((it) => it.resource === 'taskruns').length;
    const before = looks();
    await world.local.patchStatus(PipelineRun, run, { conditions });
    await soon(() => expect(looks()).toBeGreaterThan(before + 1));
    expect(await world.current(request)).toBeDefined();

    await world.local.patchStatus(TaskRun, task, { conditions, podName: 'gone' });
    await world.hub.waitForDeletion(InternalRequest, request.metadata);
    expect(await world.storedRunsOf(request)).toEqual([]);
  });
});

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

  it('was never refused a call, and touched nothing but requests and their Events on the remote', async () => {
    const remoteCalls = await world.remote.requests();
    const calls = [...remoteCalls, ...(await world.service.requests())];
    expect(calls.filter(({ status }) => status === 403)).toEqual([]);
    const others = remoteCalls.filter(({ resource }) => resource && resource !== 'events');
    expect([...new Set(others.map(({ resource }) => resource))]).toEqual(['internalrequests']);
  });
});
