import type { NatsServer } from '@keelson/servers';
import { beforeAll, describe, it } from 'vitest';
import { clientsOf, patiently, recordingLog, useServers } from '../bus.fixture.ts';
import { seal, unseal } from '../wire/envelope.ts';
import { CallError } from './call-error.ts';
import { failureCodec } from './call-failure.ts';
import { checkGate, runPipeline } from './methods.ts';

const servers = useServers();
let shared: NatsServer;
beforeAll(async () => void (shared = await servers().nats()));

const PASSED = { passed: true, reason: 'Ready', message: '' };
let clusters = 0;

async function setUp(context, handler, nats = shared) {
  const clients = clientsOf(nats, context);
  const cluster = `edge-${++clusters}.example`;
  const { log, warnings } = recordingLog();
  const server = await clients.join(cluster, { service: 'gitlab-status', log });
  server.serve(checkGate.GitLab, handler);
  await server.listening();
  const caller = await clients.join('hub');
  const check = (name = 'gitlab', target = {}) =>
    caller.call(checkGate.GitLab, { name }, { cluster, namespace: 'team', ...target });
  return { ...clients, cluster, token: cluster.replace('.', '_'), server, caller, check, warnings };
}

describe.concurrent('a call', () => {
  it('reaches one replica, which learns the caller and namespace from the subject', async (context) => {
    const calls: string[] = [];
    const handler = async ({ name }, { caller, namespace }) => {
      calls.push(`${caller} ${namespace}/${name}`);
      return PASSED;
    };
    const { check, join, cluster } = await setUp(context, handler);
    const replica = await join(cluster);
    replica.serve(checkGate.GitLab, handler);
    await replica.listening();

    context.expect([await check('a'), await check('b')]).toEqual([PASSED, PASSED]);
    context.expect(calls).toEqual(['hub team/a', 'hub team/b']);
  });

  it('carries a refusal to the caller, and keeps an unexpected error in the log', async (context) => {
    const { check, warnings } = await setUp(context, async ({ name }) => {
      throw name === 'refuse' ? new CallError('Refused', 'not you') : new Error('10.1.2.3 is down');
    });
    await context
      .expect(check('refuse'))
      .rejects.toMatchObject({ reason: 'Refused', message: 'not you' });
    const error = await check().catch((error) => error);
    context.expect(error.reason).toBe('ServiceUnavailable');
    context.expect(error.message).not.toContain('10.1.2.3');
    context.expect(warnings.join()).toContain('10.1.2.3');
  });

  it('says so when nobody serves it', async (context) => {
    const { check } = await setUp(context, async () => PASSED);
    await context.expect(check('gitlab', { cluster: '*' })).rejects.toMatchObject({
      reason: 'ServiceUnavailable',
      message: 'gitlab-status on cluster * is not on the bus',
    });
  });

  it('is refused for a namespace that is no name, or a body that NATS cannot carry', async (context) => {
    const { check, caller, cluster } = await setUp(context, async () => PASSED);
    await context
      .expect(check('gitlab', { namespace: 'a.> b' }))
      .rejects.toMatchObject({ reason: 'Invalid' });
    const spec = {
      pipeline: { pipelineRef: { resolver: 'git', params: [] } },
      params: { big: 'x'.repeat(2e6) },
    };
    await context
      .expect(
        caller.call(
          runPipeline,
          { key: 'k', spec, started: false },
          { cluster, namespace: 'team' },
        ),
      )
      .rejects.toMatchObject({
        reason: 'Invalid',
        message: context.expect.stringContaining('larger'),
      });
    context.expect(await check()).toEqual(PASSED);
  });

  it('is carried out only with its own reply subject and with headers', async (context) => {
    const names: string[] = [];
    const { raw, token } = await setUp(context, async ({ name }) => (names.push(name), PASSED));
    const client = await raw();
    const subject = `keelson.v1.hub.rpc.${token}.gitlab-status.CheckGate.team`;
    const reply = `keelson.v1.${token}.reply.hub.1`;
    const { data, headers } = seal(
      checkGate.GitLab.request,
      { name: 'a' },
      { cluster: 'hub', service: 'test' },
    );
    for (const wrong of [
      `keelson.v1.${token}.reply.other.1`,
      `keelson.v1.${token}.service.gitlab-status`,
      '_INBOX.1',
      undefined,
    ]) {
      client.publish(subject, data, { headers, reply: wrong });
    }
    client.publish(subject, data, { reply: `${reply}0` });

    const options = { headers, reply, noMux: true, timeout: 60_000 };
    const answer = await client.request(subject, Buffer.from([0x0a, 0xff]), options);
    context.expect(unseal(failureCodec, answer)?.reason).toBe('Invalid');
    context.expect(names).toEqual([]);
  });

  it('is turned away while 128 others from its cluster are in progress', async (context) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const { check, join, cluster } = await setUp(context, async (_, { caller }) => {
      if (caller === 'hub') await released;
      return PASSED;
    });
    const waiting = Array.from({ length: 128 }, () => check());
    await context.expect(check()).rejects.toThrow('is busy');
    const other = await join('other');
    context
      .expect(await other.call(checkGate.GitLab, { name: 'a' }, { cluster, namespace: 'team' }))
      .toEqual(PASSED);
    release();
    context.expect(await Promise.all(waiting)).toHaveLength(128);
  });

  it("ends with the caller's signal", async (context) => {
    const stop = new AbortController();
    const { check } = await setUp(
      context,
      () => new Promise(() => stop.abort(new Error('enough'))),
    );
    await context.expect(check('gitlab', { signal: stop.signal })).rejects.toThrow('enough');
  });

  it('fails when NATS dies, and works again when it is back', async (context) => {
    const nats = await servers().nats({ name: 'dying' });
    const { check } = await setUp(
      context,
      async ({ name }) => (name === 'fatal' && (await nats.kill()), PASSED),
      nats,
    );
    await context.expect(check('fatal')).rejects.toMatchObject({ reason: 'BusUnavailable' });
    await context.expect(check()).rejects.toMatchObject({ reason: 'BusUnavailable' });
    await nats.restart();
    await context.expect.poll(() => check(), patiently).toEqual(PASSED);
  });
});
