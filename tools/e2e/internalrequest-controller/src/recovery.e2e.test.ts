import { InternalRequest } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { around, failAfterApplying, loseResponse, refuse } from '@keelson/servers';
import { describe, expect, it } from 'vitest';
import {
  conditionOf,
  createRun,
  held,
  soon,
  startRun,
  useWorld,
  writeStatus,
} from './world.fixture.ts';

const world = useWorld();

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
    ['the answer to the start is lost', 'service', loseResponse(), startRun],
    ['the start is refused', 'service', refuse(500), startRun],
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
    const request = await world.submit({ params: held });
    const { metadata } = await world.running(request);
    const outage = world.remote.proxy.inject(refuse(503), writeStatus, Infinity);
    world.tekton.finish(metadata);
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
      'patch 200',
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

describe('a pruner', () => {
  async function killAfter(write, spec) {
    const killed = new Promise((resolve) => {
      const after = () => world.service.kill().then(resolve);
      world.service.proxy.inject(around({ after }), write);
    });
    const request = await world.submit(spec);
    await killed;
    const [{ metadata }] = await world.storedRunsOf(request);
    return { request, run: metadata };
  }

  it('takes nothing that has run, if the controller dies just after the create', async () => {
    const { request, run } = await killAfter(createRun);
    const { status } = await world.local.waitFor(PipelineRun, run, conditionOf);
    expect(status).toEqual({
      conditions: [expect.objectContaining({ reason: 'PipelineRunPending' })],
    });
    await world.local.delete(PipelineRun, run);
    await world.service.start();
    await expectOneSuccess(request);
  });

  it('causes no second run, if the controller dies just after the start', async () => {
    const { request, run } = await killAfter(startRun);
    await world.local.waitFor(PipelineRun, run, ({ status }) => status?.completionTime);
    await world.local.delete(PipelineRun, run);
    await world.service.start();
    expect(conditionOf(await world.settled(request)).reason).toBe('Failed');
    expect(world.runsOf(request)).toHaveLength(1);
  });
});

describe('a former leader whose write lands late', () => {
  /** Holds one write in the proxy, while a second process takes the request over. */
  async function overtake(write) {
    let land;
    const isHeld = new Promise((resolve) => {
      const before = () => new Promise((release) => resolve((land = release)));
      world.service.proxy.inject(around({ before }), write);
    });
    const request = await world.submit({ params: held });
    await isHeld;
    const successor = await world.service.addReplica();
    const { metadata: run } = await world.running(request);
    const statuses = (verb) =>
      world.service.proxy.writes
        .filter((call) => call.name === run.name && call.verb === verb)
        .map(({ status }) => status);
    return { request, run, successor, land, statuses };
  }

  it.each([
    ['has ended', true],
    ['still says Running', false],
  ])('starts no task with its create, when the run is gone and the request %s', async (_, ends) => {
    const { request, run, successor, land, statuses } = await overtake(createRun);
    if (!ends) await successor.kill();
    world.tekton.finish(run);
    if (ends) await world.settled(request).then(() => successor.kill());
    else {
      await world.local.waitFor(PipelineRun, run, ({ status }) => status.completionTime);
      await world.local.delete(PipelineRun, run);
    }

    land();
    await soon(() => expect(statuses('create')).toEqual([201, 201]));
    await world.local.waitForDeletion(PipelineRun, run);
    await expectOneSuccess(request);
  });

  it('does not undo a cancellation with its start', async ({ onTestFinished }) => {
    const { request, run, successor, land, statuses } = await overtake(startRun);
    const resume = world.tekton.pause();
    onTestFinished(resume);
    await world.hub.delete(InternalRequest, request.metadata);
    await world.local.waitFor(PipelineRun, run, ({ spec }) => spec.status === 'Cancelled');
    await successor.kill();

    land();
    await soon(() => expect(statuses('patch')).toContain(422));
    expect((await world.local.get(PipelineRun, run)).spec.status).toBe('Cancelled');
    resume();
    await world.hub.waitForDeletion(InternalRequest, request.metadata);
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

  it('writes nothing for finished or running requests after a restart', async () => {
    const namespace = await world.hub.createNamespace('debug');
    await world.configure({ allowList: [namespace], debug: true });
    await world.settled(await world.submit({}, { namespace, name: 'kept' }));
    const running = await world.submit({ params: held }, { namespace });
    const run = await world.running(running);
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
    await world.service.start();
    world.tekton.finish(run.metadata);
    await world.settled(running);
  });
});
