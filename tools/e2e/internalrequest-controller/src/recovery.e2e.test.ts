import { InternalRequest } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { around, failAfterApplying, loseResponse, refuse } from '@keelson/servers';
import { describe, expect, it } from 'vitest';
import { takeoverScenarios } from './takeover.fixture.ts';
import { conditionOf, held, SERVICE_NAMESPACE, soon, useWorld } from './world.fixture.ts';

// Without a Lease to wait out, a killed controller is back at once.
const world = useWorld({ values: { leaderElection: { enabled: false } } });

const createRun = { verb: 'create', resource: 'pipelineruns' };
const writeStatus = { verb: 'patch', subresource: 'status' };
const allWrites = () => world.remote.proxy.writes.length + world.service.proxy.writes.length;
const forceDelete = async ({ metadata }) => {
  await world.hub.patch(InternalRequest, metadata, { metadata: { finalizers: null } });
  await world.hub.delete(InternalRequest, metadata);
};

async function expectOneSuccess(request) {
  const { status } = await world.settled(request);
  expect(status.results).toEqual({ result: 'Success' });
  expect(world.runsOf(request)).toHaveLength(1);
  expect(await world.storedRunsOf(request)).toEqual([]);
}

describe('a write that goes wrong', () => {
  it.each([
    ['the answer to the create is lost', 'service', loseResponse(), createRun],
    ['the create is applied, and said to have failed', 'service', failAfterApplying(), createRun],
    ['the create meets a quota', 'service', refuse(403), createRun],
    ['the create is throttled', 'service', refuse(429, { retryAfterSeconds: 0 }), createRun],
    ['the status is refused', 'remote', refuse(500), writeStatus],
    ['the delete is refused', 'service', refuse(500), { verb: 'delete' }],
  ])('runs the pipeline once when %s', async (_, side, fault, match) => {
    const rule = world[side].proxy.inject(fault, match);
    await expectOneSuccess(await world.submit());
    expect(rule.hits).toBe(1);
  });

  it('holds up no other request', async () => {
    const others = [];
    const before = async () => others.push(await world.settled(await world.submit()));
    world.service.proxy.inject(around({ before }), createRun);
    await expectOneSuccess(await world.submit());
    expect(others.map((other) => conditionOf(other).reason)).toEqual(['Succeeded']);
  });

  it('finds its run behind a watch that lags', async ({ onTestFinished }) => {
    const release = world.service.proxy.watches.hold({ resource: 'pipelineruns' });
    onTestFinished(release);
    world.service.proxy.inject(loseResponse(), createRun);
    const request = await world.submit({ params: held });
    world.tekton.finish((await world.running(request)).metadata);
    release();
    await expectOneSuccess(request);
  });

  it('keeps the results of a run that is pruned while the remote cluster is away', async () => {
    const outage = world.remote.proxy.inject(refuse(503), writeStatus, Infinity);
    const request = await world.submit();
    await soon(() => expect(world.runsOf(request)).toHaveLength(1));
    const [{ metadata }] = world.runsOf(request);
    await world.local.waitFor(PipelineRun, metadata, ({ status }) => status?.completionTime);
    await world.local.delete(PipelineRun, metadata);
    const { hits } = outage;
    await soon(() => expect(outage.hits).toBeGreaterThan(hits));
    outage.remove();

    await expectOneSuccess(request);
    const { namespace } = request.metadata;
    expect(await world.service.metric('internal_request_attempt_total', { namespace })).toBe(1);
  });

  it('takes a cancel that loses the race with the end of the run for success', async () => {
    const request = await world.submit({ params: held });
    const { metadata: run } = await world.running(request);
    const before = async () => {
      world.tekton.finish(run);
      await world.local.waitFor(PipelineRun, run, ({ status }) => status.completionTime);
    };
    world.service.proxy.inject(around({ before }), { verb: 'patch', name: run.name });
    await world.hub.delete(InternalRequest, request.metadata);
    await world.hub.waitForDeletion(InternalRequest, request.metadata);
    const writes = world.service.proxy.writes.filter(({ name }) => name === run.name);
    expect(writes.map(({ verb, status }) => `${verb} ${status}`)).toEqual([
      'create 201',
      'patch 400',
      'delete 200',
    ]);
  });

  it('still reports a failure when it may not read TaskRuns', async () => {
    world.service.proxy.inject(refuse(403), { resource: 'taskruns' });
    const request = await world.submit({ params: { standInFailure: 'no key' } });
    expect(conditionOf(await world.settled(request))).toMatchObject({
      reason: 'Failed',
      message: 'Failed: Tasks Completed: 1 (Failed: 1, Cancelled 0), Skipped: 0',
    });
  });
});

describe('after a time away', () => {
  it('deals with what was deleted meanwhile, and runs nothing again', async () => {
    const requests = await Promise.all([1, 2, 3, 4].map(() => world.submit({ params: held })));
    const [pruned, deleted, forced, replaced] = requests;
    const runs = await Promise.all(requests.map(world.running));
    await world.service.kill();
    await world.local.delete(PipelineRun, runs[0].metadata);
    await world.hub.delete(InternalRequest, deleted.metadata);
    await Promise.all([forced, replaced].map(forceDelete));
    const namesake = await world.submit({}, { namespace: replaced.metadata.namespace });
    await world.service.start();

    expect(conditionOf(await world.settled(pruned)).reason).toBe('Failed');
    expect(conditionOf(await world.settled(namesake)).reason).toBe('Succeeded');
    await world.hub.waitForDeletion(InternalRequest, deleted.metadata);
    for (const { metadata } of runs) await world.local.waitForDeletion(PipelineRun, metadata);
    expect(requests.map((request) => world.runsOf(request).length)).toEqual([1, 1, 1, 2]);
  });

  it('is not ready until the remote cluster answers', async () => {
    await world.service.stop();
    const heal = world.remote.proxy.partition();
    const replica = await world.service.start({ waitUntilReady: false });
    await soon(async () => {
      const answer = await fetch(`${replica.healthUrl}/readyz`);
      expect(await answer.text()).toMatch(/for internalrequests\.appstudio\.redhat\.com:/);
      expect(answer.ok).toBe(false);
    });
    heal();
    await replica.ready();
  });

  it('runs each request of a burst exactly once, though killed again and again', async () => {
    const namespace = await world.hub.createNamespace('tenant');
    await world.service.stop();
    const requests = await Promise.all(
      Array.from({ length: 30 }, (_, n) =>
        world.submit({ params: { standInResults: `{"n":"${n}"}` } }, { namespace, name: `r${n}` }),
      ),
    );
    for (const [side, moment, match] of [
      ['remote', 'after', { verb: 'patch', subresource: '' }],
      ['service', 'after', createRun],
      ['remote', 'before', writeStatus],
      ['remote', 'after', writeStatus],
      ['service', 'before', { verb: 'delete' }],
      ['service', 'after', { verb: 'delete' }],
    ]) {
      const killed = new Promise((resolve) => {
        const kill = () => world.service.kill().then(resolve);
        world[side].proxy.inject(around({ [moment]: kill }), match);
      });
      await world.service.start({ waitUntilReady: false });
      await killed;
    }
    await world.service.start();

    for (const [n, request] of requests.entries()) {
      expect((await world.settled(request)).status.results).toEqual({ n: String(n) });
      expect(world.runsOf(request)).toHaveLength(1);
    }
    expect(await world.local.list(PipelineRun, { namespace: SERVICE_NAMESPACE })).toEqual([]);
  });

  it('writes nothing for finished or running requests after a restart', async () => {
    const namespace = await world.hub.createNamespace('debug');
    await world.configure({ allowList: [namespace], debug: true });
    await world.settled(await world.submit({}, { namespace, name: 'kept' }));
    await world.running(await world.submit({ params: held }, { namespace }));
    await world.service.stop();
    const before = allWrites();
    await world.service.start();
    const passes = { controller: 'internalrequest', result: 'success' };
    await soon(async () => {
      const done = await world.service.metric('controller_runtime_reconcile_total', passes);
      expect(done).toBeGreaterThanOrEqual(2);
    });
    await world.service.stop();
    expect(allWrites()).toBe(before);
    await world.configure();
  });
});

describe('--remote-cluster-qps', () => {
  it('spaces out the calls to the remote cluster', async ({ onTestFinished }) => {
    const qps = 4;
    await world.service.deploy({ extraArgs: [`--remote-cluster-qps=${qps}`] });
    onTestFinished(() => world.service.deploy({ extraArgs: [] }));
    await world.service.restart();
    const namespace = await world.hub.createNamespace('tenant');
    const beganMs = performance.now();
    const requests = await Promise.all(
      ['a', 'b', 'c', 'd'].map((name) => world.submit({}, { namespace, name })),
    );
    await Promise.all(requests.map(expectOneSuccess));

    // A lower bound, which a slow machine can only make easier to meet.
    const calls = world.remote.proxy.requests.filter((call) => call.namespace === namespace);
    expect(calls.length).toBeGreaterThanOrEqual(12);
    expect(performance.now() - beganMs).toBeGreaterThan(((calls.length - 1) * 1000) / qps);
  });
});

describe('moving over from upstream, and back', () => takeoverScenarios(world));
