import { InternalRequest } from '@keelson/api-konflux';
import { runPipeline } from '@keelson/bus';
import { connectPeer, statesIn } from '@keelson/testing';
import { describe, expect, it } from 'vitest';
import { git, held, soon, useWorld } from './world.fixture.ts';

const world = useWorld();

describe.concurrent('over the bus, the controller', () => {
  async function callerOn(clusterName, prefix = 'tenant') {
    const bus = await connectPeer(world.hub, clusterName);
    const namespace = await world.hub.createNamespace(prefix);
    const call = ({ params, ...rest } = {}, target = {}) =>
      bus.call(
        runPipeline,
        { key: 'revision-1', spec: { pipeline: git(), params }, started: false, ...rest },
        { cluster: 'local', namespace, ...target },
      );
    return { call, namespace };
  }

  it('runs a pipeline once, however often it is called for', async () => {
    const { call, namespace } = await callerOn('hub');
    const [{ name }, ...others] = await Promise.all([call(), call(), call()]);
    expect(others).toMatchObject([{ name }, { name }]);
    const request = { metadata: { namespace, name } };
    await world.settled(request);
    const outcome = { name, phase: 'Succeeded', message: '', results: { result: 'Success' } };
    expect(await call({ started: true })).toEqual(outcome);
    expect(await call()).toEqual(outcome);
    expect(world.runsOf(request)).toHaveLength(1);
    expect((await call({ key: 'revision-2' })).name).not.toBe(name);
  });

  it('does not create again a request that has vanished', async () => {
    const { call, namespace } = await callerOn('hub');
    const { name, phase } = await call({ params: held });
    expect(phase).toBe('Running');
    await world.hub.delete(InternalRequest, { namespace, name });
    await world.hub.waitForDeletion(InternalRequest, { namespace, name });
    expect(await call({ params: held, started: true })).toMatchObject({ phase: 'Vanished' });
    expect(await world.hub.list(InternalRequest, { namespace })).toEqual([]);
  });

  it("does not pass another spec's success off as the caller's", async () => {
    const { call, namespace } = await callerOn('hub');
    const { name } = await call({ params: held });
    await world.hub.delete(InternalRequest, { namespace, name });
    await world.hub.waitForDeletion(InternalRequest, { namespace, name });
    await world.settled(await world.submit({}, { namespace, name }));
    expect(await call({ params: held, started: true })).toMatchObject({
      phase: 'Failed',
      message: expect.stringContaining('with another spec'),
    });
  });

  it('holds a call to the allow list', async () => {
    const { call } = await callerOn('hub', 'stranger');
    await soon(async () => expect(await call()).toMatchObject({ phase: 'Rejected' }));
  });

  it('refuses a cluster that it was not told to accept', async () => {
    const { call, namespace } = await callerOn('edge');
    await expect(call()).rejects.toMatchObject({
      reason: 'Refused',
      message: expect.stringContaining('--accept-calls-from edge'),
    });
    expect(await world.hub.list(InternalRequest, { namespace })).toEqual([]);
  });

  it('says what is wrong with a call that cannot be served', async () => {
    const { call } = await callerOn('hub');
    await expect(call({ key: '' })).rejects.toThrow('no key');
    await expect(call({}, { namespace: 'absent' })).rejects.toThrow('"absent" not found');
    await expect(call({ spec: { pipeline: git(), serviceAccount: 'A b' } })).rejects.toMatchObject({
      reason: 'Invalid',
      message: expect.stringContaining('spec.serviceAccount'),
    });
    await call();
    await expect(call({ params: { other: 'spec' } })).rejects.toThrow('with another spec');
  });

  it('announces each state, with no parameter or result in it', async () => {
    const params = { ...held, standInFailure: 'hunter2', standInResults: '{"result":"hunter2"}' };
    const request = await world.submit({ params });
    const states = await statesIn(world.hub, request.metadata.namespace);

    const run = await world.running(request);
    await soon(() => expect(states).toMatchObject([{ health: 'Progressing', reason: 'Running' }]));
    world.tekton.finish(run.metadata);
    await soon(() => expect(states[1]).toMatchObject({ health: 'Failing', reason: 'Failed' }));
    expect(states[1].message).toContain('in task sign');
    await world.hub.delete(InternalRequest, request.metadata);
    await soon(() => expect(states.at(-1).deleted).toBe(true));
    expect(JSON.stringify(states)).not.toContain('hunter2');
  });
});
