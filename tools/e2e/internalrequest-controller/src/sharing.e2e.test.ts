import { InternalRequest } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { beforeAll, describe, expect, it } from 'vitest';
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

const examples = 'docs/examples/internalrequest-controller';

const world = useWorld({
  upstreamCrds: false,
  values: { maxConcurrentRuns: 2, maxConcurrentRunsPerNamespace: 1, leaderElection: { id: 'hub' } },
});

/** A second controller, with the same service namespace, that serves its own cluster. */
let second;
let own;

beforeAll(async () => {
  const watchNamespaces = ['tenant', 'platform'];
  for (const name of watchNamespaces) await world.local.ensureNamespace(name);
  second = await world.local.install({
    ...RELEASE,
    release: 'own',
    values: {
      watchNamespaces,
      serviceNamespace: SERVICE_NAMESPACE,
      leaderElection: { id: 'own' },
      allowedResolvers: ['git'],
      allowedRevisions: ['main', 'refs/tags/v*'],
      allowedServiceAccounts: ['default'],
      gitUrlParams: ['taskGitUrl'],
      gitRevisionParams: ['taskGitRevision'],
    },
  });
  own = clientOf(world.local, world.local, world.tekton);
});

describe('caps on runs', () => {
  it('start the oldest first, namespace by namespace, across a restart', async () => {
    const namespaces = {};
    for (const name of 'abc') namespaces[name] = await world.hub.createNamespace('tenant');
    const requests = {};
    // Within a namespace, the names sort against the order of arrival.
    for (const name of ['a9', 'b9', 'a8', 'a7', 'a6', 'c9']) {
      requests[name] = await world.submit(
        { params: held },
        { name, namespace: namespaces[name[0]] },
      );
    }
    const finish = async (name) => {
      world.tekton.finish((await world.running(requests[name])).metadata);
      await world.settled(requests[name]);
    };
    const started = () =>
      world.tekton
        .runs()
        .map((run) => run.metadata.annotations['operator-sdk/primary-resource'].slice(-2));

    await Promise.all([requests.a9, requests.b9].map(world.running));
    await world.service.restart();
    expect(await world.service.metric('keelson_internalrequest_waiting_requests')).toBe(4);
    expect(await world.current(requests.a8)).toEqual(requests.a8);

    await finish('b9');
    await finish('c9');
    expect(started().slice(2)).toEqual(['c9']);
    await world.hub.delete(InternalRequest, requests.a7.metadata);
    await world.hub.delete(InternalRequest, requests.a9.metadata);
    await finish('a8');
    await finish('a6');
    expect(started().slice(2)).toEqual(['c9', 'a8', 'a6']);
  });
});

describe('two controllers in one service namespace', () => {
  it("keep to their own runs, when their requests' names are the same", async () => {
    const namespace = 'tenant';
    await world.hub.ensureNamespace(namespace);
    const paramsFor = (from) => ({ ...held, standInResults: JSON.stringify({ from }) });
    const onHub = await world.submit({ params: paramsFor('hub') }, { namespace });
    const onLocal = await own.submit({ params: paramsFor('local') }, { namespace });
    const [hubRun, localRun] = [await world.running(onHub), await own.running(onLocal)];
    expect(hubRun.metadata.name).not.toBe(localRun.metadata.name);

    // At its start, the second controller sweeps up its orphan, and nothing else.
    await second.stop();
    await world.local.patch(InternalRequest, onLocal.metadata, { metadata: { finalizers: null } });
    await world.local.delete(InternalRequest, onLocal.metadata);
    await second.start();
    await world.local.waitForDeletion(PipelineRun, localRun.metadata);

    world.tekton.finish(hubRun.metadata);
    expect((await world.settled(onHub)).status.results).toEqual({ from: 'hub' });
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
      extraArgs: ['--leader-election-id=hub'],
    });
    await own.settled(await own.submit({}, { name: 'later', namespace: 'tenant' }));
    expect(await second.metric('workqueue_adds_total', { name: 'pipelinerun-sweep' })).toBe(0);
    world.tekton.finish(run.metadata);
    expect(conditionOf(await world.settled(request)).reason).toBe('Succeeded');
  });
});

describe('a controller that serves its own cluster', () => {
  beforeAll(async () => {
    await world.local.applyFile(`${examples}/config.yaml`, { namespace: SERVICE_NAMESPACE });
  });

  it('runs the example', async () => {
    const [request] = await world.local.applyFile(`${examples}/request.yaml`, {
      namespace: 'platform',
    });
    await own.settled(request);
    expect(await world.local.kubectl(['get', 'internalrequests', '-n', 'platform'])).toMatch(
      /^NAME +SUCCEEDED +REASON\nsign-image +True +Succeeded/,
    );
  });

  it.concurrent.each([
    ['resolver', { pipeline: pipeline('http', { url: 'https://example.com/p.yaml' }) }, '"http"'],
    ['revision', { pipeline: git({ revision: 'refs/pull/1/head' }) }, '"refs/tags/v*"'],
    ['account', { serviceAccount: 'signer' }, 'service account "signer"'],
    ['url-param', { params: { taskGitUrl: 'https://example.com/fork' } }, 'taskGitUrl'],
    ['revision-param', { params: { taskGitRevision: 'wip' } }, 'taskGitRevision'],
  ])("holds a request to the chart's %s limit", async (name, spec, cause) => {
    const request = await own.submit(spec, { name, namespace: 'platform' });
    expect(conditionOf(await own.settled(request))).toMatchObject({
      reason: 'Rejected',
      message: expect.stringContaining(cause),
    });
  });
});
