import { InternalRequest } from '@keelson/api-konflux';
import { CallError, connectBus, runPipeline } from '@keelson/bus';
import { failAfterApplying, loseResponse, Servers } from '@keelson/servers';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { keelsonFor, patiently } from '../keelson.fixture.ts';

let servers: Servers;
beforeAll(async () => void (servers = await Servers.open()));
afterAll(() => servers.stop());

const RUNNING = { name: 'call-1', phase: 'Running', message: '', results: {} };

/** The test answers in the controller's place. The story's tests run the real one. */
async function setUp(context, answer) {
  const nats = await servers.nats({ name: `nats-${context.task.id}` });
  const bus = await connectBus({ natsUrl: nats.url, clusterName: 'private' });
  context.onTestFinished(() => bus.close());
  const calls = [];
  bus.serve(runPipeline, async (call) => ({ ...RUNNING, ...(await answer(calls.push(call))) }));
  await bus.listening();
  const { start } = keelsonFor(context, {
    KEELSON_NATS_URL: nats.url,
    KEELSON_CLUSTER_NAME: 'hub',
  });
  const request = (...args: string[]) =>
    start('request', 'sign', '-n', 'team', '--to-cluster', 'private', ...args);
  return { nats, calls, request };
}

describe.concurrent('keelson request, through NATS', () => {
  it('waits out an outage under one key, and prints the results', async (context) => {
    let outcome = {};
    const { nats, calls, request } = await setUp(context, () => outcome);
    const command = request('-p', 'query=a=b,c');
    await context.expect
      .poll(() => command.output.stderr, patiently)
      .toContain('team/call-1 is running');
    await nats.kill();
    await context.expect.poll(() => command.output.stderr, patiently).toContain('trying again');
    outcome = { phase: 'Succeeded', results: { digest: 'sha256:1\u001b[2J' } };
    await nats.restart({ wipe: true });

    context
      .expect(await command.ended)
      .toMatchObject({ code: 0, stdout: 'digest=sha256:1\\u001b[2J\n' });
    const [first, ...later] = calls;
    context.expect(first).toMatchObject({ started: false, spec: { params: { query: 'a=b,c' } } });
    context.expect(later).toEqual(later.map(() => ({ ...first, started: true })));
  });

  it.for([
    ['NATS dies', (nats) => nats.restart({ wipe: true })],
    ['the controller fails', () => Promise.reject(new Error('no answer to its create'))],
    ['the controller stays silent', () => new Promise(() => {})],
  ])('asks again under the same key when %s during the first call', async ([, fault], context) => {
    const { nats, calls, request } = await setUp(context, (count) =>
      count === 1 ? fault(nats) : { phase: 'Succeeded' },
    );
    context.expect(await request().ended).toMatchObject({ code: 0 });
    context.expect(calls).toEqual([calls[0], calls[0]]);
  });

  it.for([
    ['Failed', 'failed: why'],
    ['Rejected', 'was rejected: why'],
    ['Vanished', 'was deleted before it ended: why'],
  ])('exits with 21 when the request has %s', async ([phase, ending], context) => {
    const { request } = await setUp(context, () => ({ phase, message: 'why' }));
    const { code, stdout, stderr } = await request('--json').ended;
    context
      .expect([code, JSON.parse(stdout).phase, stderr])
      .toEqual([21, phase, `keelson: team/call-1 ${ending}\n`]);
  });

  it('exits with 124 at its timeout', async (context) => {
    const { request } = await setUp(context, () => RUNNING);
    context.expect(await request('--timeout', '1s').ended).toMatchObject({ code: 124, stdout: '' });
  });

  it('exits with 1 when it is refused, or nobody serves', async (context) => {
    const { request } = await setUp(context, () => {
      throw new CallError('Refused', 'hub may not call');
    });
    context
      .expect(await request().ended)
      .toMatchObject({ code: 1, stderr: 'keelson: hub may not call\n' });
    context.expect(await request('--to-cluster', 'privat').ended).toMatchObject({
      code: 1,
      stderr: 'keelson: internalrequest-controller on cluster privat is not on the bus\n',
    });
  });
});

describe('keelson request, through Kubernetes', () => {
  let hub;
  beforeAll(async () => {
    hub = await servers.controlPlane('hub');
    await hub.installCrds([InternalRequest.definition()]);
  });

  async function requestThrough(proxy, namespace, context) {
    await hub.createNamespace(namespace);
    const KUBECONFIG = hub.writeKubeconfig(namespace, { token: hub.adminToken, server: proxy.url });
    return keelsonFor(context, { KUBECONFIG }).start('request', 'sign', '-n', namespace);
  }

  it.for([
    ['lost', loseResponse()],
    ['wrong', failAfterApplying()],
  ])(
    'follows a request that was made although the answer is %s',
    async ([name, fault], context) => {
      const proxy = await servers.faultProxy(hub);
      proxy.inject(fault, { verb: 'create' });
      const { output, ended } = await requestThrough(proxy, name, context);
      await context.expect
        .poll(() => output.stderr, patiently)
        .toMatch(/trying again\n.* is waiting/);
      await hub.kubectl(['delete', 'internalrequests', '--all', '-n', name]);

      context.expect(await ended).toMatchObject({ code: 21 });
      context.expect(proxy.writes).toHaveLength(1);
    },
  );

  it('exits with 1 when the cluster is out of reach from the start', async (context) => {
    const proxy = await servers.faultProxy(hub);
    proxy.partition();
    const { ended } = await requestThrough(proxy, 'unreachable', context);
    context
      .expect(await ended)
      .toMatchObject({ code: 1, stderr: context.expect.stringContaining('Cannot reach') });
  });
});
