import { InternalRequest } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  clientOf,
  conditionOf,
  git,
  held,
  pipeline,
  RELEASE,
  SERVICE_NAMESPACE,
  soon,
  useWorld,
} from './world.fixture.ts';

const world = useWorld();

/** A second controller, with the same service namespace, that serves its own cluster with the chart's CRD. */
let second;
let own;
const tenants = { a: 'tenant-1', b: 'tenant-2', c: 'tenant-3' };

beforeAll(async () => {
  const watchNamespaces = ['tenant', 'platform', ...Object.values(tenants)];
  for (const name of watchNamespaces) await world.local.ensureNamespace(name);
  second = await world.local.install({
    ...RELEASE,
    release: 'own',
    values: {
      watchNamespaces,
      serviceNamespace: SERVICE_NAMESPACE,
      leaderElection: { id: 'own' },
      allowedResolvers: ['git', 'cluster'],
      allowedRevisions: ['main', 'refs/tags/v*'],
      allowedServiceAccounts: ['default', 'auditor'],
      gitUrlParams: ['toolsUrl'],
      gitRevisionParams: ['toolsRevision'],
      maxConcurrentRuns: 2,
      maxConcurrentRunsPerNamespace: 1,
    },
  });
  own = clientOf(world.local, world.local, world.tekton);
});
afterAll(() => second?.stop());

describe('caps on runs', () => {
  it('say why a request waits, end the overdue, and start the rest fairly across a restart', async () => {
    const requests = {};
    const submit = async (name, spec) => {
      requests[name] = await own.submit(
        { params: held, ...spec },
        { name, namespace: tenants[name[0]] },
      );
    };
    for (const name of ['a9', 'b9', 'a8', 'a7', 'c9']) await submit(name);
    await submit('b8', { timeouts: { pipeline: '1s' } });
    const finish = async (name) => {
      world.tekton.finish((await own.running(requests[name])).metadata);
      await own.settled(requests[name]);
    };
    const started = () =>
      world.tekton
        .runs()
        .filter(({ metadata }) => metadata.annotations?.['keelson.dev/controller'] === 'own')
        .map(({ metadata }) => metadata.annotations['operator-sdk/primary-resource'].slice(-2));

    await Promise.all([requests.a9, requests.b9].map(own.running));
    expect(conditionOf(await own.settled(requests.b8))).toMatchObject({
      reason: 'Failed',
      message: expect.stringContaining('waited longer than its timeout of 1s, so nothing was run'),
    });
    // In a later second than the others of its namespace, though its name sorts first.
    await submit('a6');
    await second.restart();
    expect(await second.metric('keelson_internalrequest_waiting_requests')).toBe(4);

    const { status } = await world.local.waitFor(
      InternalRequest,
      requests.c9.metadata,
      (it) => it.status,
    );
    const message = expect.stringContaining('1 at once for one namespace and 2 at once in all');
    expect(status).toEqual({ waiting: { reason: 'TooManyRuns', message } });
    const kubectl = (...args) => world.local.kubectl([...args, '-n', tenants.c]);
    expect(await kubectl('get', 'internalrequests')).toMatch(
      /^c9 +TooManyRuns +pipelines\/sign.yaml/m,
    );
    await soon(async () =>
      expect(await kubectl('events')).toMatch(/TooManyRuns +InternalRequest\/c9/),
    );

    await finish('b9');
    await finish('c9');
    expect((await own.current(requests.c9)).status).not.toHaveProperty('waiting');
    await world.local.delete(InternalRequest, requests.a7.metadata);
    await world.local.delete(InternalRequest, requests.a9.metadata);
    await finish('a8');
    await finish('a6');
    expect(started().slice(2)).toEqual(['c9', 'a8', 'a6']);
  });
});

describe('two controllers in one service namespace', () => {
  it("keep to their own runs, when their requests' names are the same", async () => {
    const [namespace, name] = ['tenant', 'namesake'];
    await world.hub.ensureNamespace(namespace);
    const paramsFor = (from) => ({ ...held, standInResults: JSON.stringify({ result: from }) });
    const onHub = await world.submit({ params: paramsFor('hub') }, { namespace, name });
    const onLocal = await own.submit({ params: paramsFor('local') }, { namespace, name });
    const [hubRun, localRun] = [await world.running(onHub), await own.running(onLocal)];
    expect(hubRun.metadata.name).not.toBe(localRun.metadata.name);

    // At its start, the second controller sweeps up its orphan, and nothing else.
    await second.stop();
    await world.local.patch(InternalRequest, onLocal.metadata, { metadata: { finalizers: null } });
    await world.local.delete(InternalRequest, onLocal.metadata);
    await second.start();
    await world.local.waitForDeletion(PipelineRun, localRun.metadata);

    world.tekton.finish(hubRun.metadata);
    expect((await world.settled(onHub)).status.results).toEqual({ result: 'hub' });
    const touched = async (service) => (await service.writes()).map(({ name }) => name);
    await soon(async () => expect(await touched(second)).toContain(localRun.metadata.name));
    expect(await touched(second)).not.toContain(hubRun.metadata.name);
    expect(await touched(world.service)).not.toContain(localRun.metadata.name);
  });

  it("cancel nothing when one takes the other's ID, and lacks its kubeconfig", async () => {
    const request = await world.submit({ params: held });
    const run = await world.running(request);
    await second.upgrade({
      leaderElection: { enabled: false },
      extraArgs: ['--leader-election-id=b548bb9d.redhat.com'],
    });
    await own.settled(await own.submit({}, { name: 'later', namespace: 'tenant' }));
    expect(await second.metric('workqueue_adds_total', { name: 'pipelinerun-sweep' })).toBe(0);
    world.tekton.finish(run.metadata);
    expect(conditionOf(await world.settled(request)).reason).toBe('Succeeded');
  });
});

describe('a controller that serves its own cluster', () => {
  it('runs the example, and refuses an edit that would stand beside its success', async () => {
    const [request] = await world.local.applyFile(
      'docs/examples/internalrequest-controller/request.yaml',
      {
        namespace: 'platform',
      },
    );
    await own.settled(request);
    expect(await world.local.kubectl(['get', 'internalrequests', '-n', 'platform'])).toMatch(
      /^NAME +SUCCEEDED +REASON +WAITING +PIPELINE +AGE\nsign-image +True +Succeeded +pipelines\/sign.yaml +\d+s/,
    );
    const edit = world.local.patch(InternalRequest, request.metadata, {
      spec: { params: { image: 'other' } },
    });
    await expect(edit).rejects.toThrow('Create a new request');
  });

  it.concurrent.each([
    [
      'resolver',
      { pipeline: pipeline('http', { url: 'https://example.com/p.yaml' }) },
      '"git", "cluster"',
    ],
    ['revision', { pipeline: git({ revision: 'refs/pull/1/head' }) }, '"refs/tags/v*"'],
    ['account', { serviceAccount: 'signer' }, '"default", "auditor"'],
    ['url-param', { params: { toolsUrl: 'https://example.com/fork' } }, 'toolsUrl'],
    ['revision-param', { params: { toolsRevision: 'wip' } }, 'toolsRevision'],
  ])("holds a request to the chart's %s limit", async (name, spec, cause) => {
    const request = await own.submit(spec, { name, namespace: 'platform' });
    expect(conditionOf(await own.settled(request))).toMatchObject({
      reason: 'Rejected',
      message: expect.stringContaining(cause),
    });
  });
});
