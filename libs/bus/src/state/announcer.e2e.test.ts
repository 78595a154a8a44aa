import { describe, it } from 'vitest';
import {
  clientsOf,
  DOWN,
  patiently,
  policies,
  READY,
  recordingLog,
  useServers,
} from '../bus.fixture.ts';
import { startRelay } from '../connection/relay.fixture.ts';

const servers = useServers();

async function setUp(context, config?: string) {
  const nats = await servers().nats({ name: `nats-${context.task.id}`, config });
  return { nats, ...clientsOf(nats, context) };
}

async function storedMessages(raw, subject: string): Promise<number> {
  const { streams } = await raw.jetstreamManager();
  const { state } = await streams.info('KEELSON', { subjects_filter: subject });
  return Object.values<number>(state.subjects ?? {}).reduce((sum, count) => sum + count, 0);
}

describe.concurrent('announcing', () => {
  it('tells each change once, and ready, down, ready ends as ready', async (context) => {
    const { expect } = context;
    const { announce, tap, latest } = await setUp(context);
    const cache = policies({ 'a.b': READY, waiting: undefined });
    await announce('edge', cache);
    const lines = await tap();

    const expected: string[] = [];
    for (const status of [READY, DOWN, READY]) {
      cache.set('a.b', status);
      cache.set('a.b', { ...status });
      expected.push(`a.b: ${status.reason}`);
      await expect.poll(() => lines, patiently).toEqual(expected);
    }
    expect(await latest()).toEqual({ 'edge/a.b': 'Ready' });

    cache.delete('waiting');
    cache.delete('a.b');
    await expect.poll(() => lines, patiently).toEqual([...expected, 'a.b: Deleted']);
    cache.set('a.b', DOWN, 'another-uid');
    await expect.poll(latest, patiently).toEqual({ 'edge/a.b': 'Failing' });
  });

  it('creates a stream that cannot be purged, rolled up or read directly', async (context) => {
    const { announce, raw, latest } = await setUp(context);
    await announce('edge', policies({ a: READY }));
    await context.expect.poll(latest, patiently).toEqual({ 'edge/a': 'Ready' });
    const { streams } = await (await raw()).jetstreamManager();
    context.expect((await streams.info('KEELSON')).config).toMatchObject({
      max_msgs_per_subject: 20,
      max_age: 86_400e9,
      deny_purge: true,
      deny_delete: true,
      allow_direct: false,
      allow_rollup_hdrs: false,
    });
  });

  it('says why it waits when it may not create the stream, and uses one made for it', async (context) => {
    const { expect } = context;
    const { announce, raw, latest } = await setUp(
      context,
      `authorization { users: [{user: admin, password: a},
        {user: edge, password: e, permissions: {publish: {deny: "$JS.API.STREAM.CREATE.>"}}}] }`,
    );
    const { log, warnings } = recordingLog();
    const edge = { natsUser: 'edge', natsPassword: 'e' };
    await announce('edge', policies({ a: READY }), { log }, edge);
    await expect.poll(() => warnings.join(), patiently).toContain('missing and cannot be created');

    const { streams } = await (await raw({ user: 'admin', pass: 'a' })).jetstreamManager();
    const subjects = ['keelson.v1.*.state.>', 'keelson.v1.*.service.*'];
    await streams.add({ name: 'KEELSON', subjects, max_msgs_per_subject: 3 });
    await expect.poll(() => latest(edge), patiently).toEqual({ 'edge/a': 'Ready' });
    expect((await streams.info('KEELSON')).config.max_msgs_per_subject).toBe(3);
  });

  it('announces all else when NATS denies a subject, and that one once it is allowed', async (context) => {
    const { expect } = context;
    const denying = (subject: string) => `accounts { FLEET { jetstream: enabled,
      users: [{user: edge, password: e, permissions: {publish: {deny: "${subject}"}}}] } }`;
    const { nats, announce, latest, watch } = await setUp(
      context,
      denying('keelson.v1.edge.state.*.*.hidden'),
    );
    const { log, warnings } = recordingLog();
    const edge = { natsUser: 'edge', natsPassword: 'e' };
    const cache = policies({ hidden: READY, a: READY });
    await announce('edge', cache, { log }, edge);
    const fleet = await (await watch(edge)).fleet();
    await expect.poll(() => fleet.services(), patiently).toHaveLength(1);
    cache.set('hidden', DOWN);
    cache.set('a', DOWN);
    await expect.poll(() => latest(edge), patiently).toEqual({ 'edge/a': 'Failing' });

    nats.reload(denying('other'));
    await expect
      .poll(() => latest(edge), patiently)
      .toEqual({ 'edge/a': 'Failing', 'edge/hidden': 'Failing' });
    expect(warnings.filter((warning) => warning.includes('team.hidden'))).toEqual([
      expect.stringContaining('does not permit'),
    ]);
  });

  it('catches up after an outage with one message per resource that differs', async (context) => {
    const { expect } = context;
    const { nats, announce, tap, raw } = await setUp(context);
    const relay = await startRelay(nats.port, context);
    const cache = policies({ changed: READY, gone: READY, same: READY });
    await announce('edge', cache, {}, { natsUrl: relay.url });
    const lines = await tap();
    await expect.poll(() => lines.length, patiently).toBe(3);

    const heal = relay.partition();
    for (let index = 0; index < 10_000; index++) cache.set('changed', index % 2 ? DOWN : READY);
    cache.delete('gone');
    heal();
    await expect
      .poll(() => lines.slice(3).sort(), patiently)
      .toEqual(['changed: IssuerMissing', 'gone: Deleted']);
    expect(await storedMessages(await raw(), 'keelson.v1.edge.state.>')).toBe(5);
  });

  it('fills a wiped stream again, and a tap shows only what changed meanwhile', async (context) => {
    const { expect } = context;
    const { nats, announce, tap, latest } = await setUp(context);
    const cache = policies({ changed: READY, gone: READY, same: READY });
    await announce('edge', cache);
    const lines = await tap();
    await expect.poll(() => lines.length, patiently).toBe(3);

    await nats.kill();
    cache.set('changed', DOWN);
    cache.delete('gone');
    await nats.restart({ wipe: true });
    await expect
      .poll(latest, patiently)
      .toEqual({ 'edge/changed': 'Failing', 'edge/same': 'Ready' });
    await expect
      .poll(() => lines.slice(3).sort(), patiently)
      .toEqual(['changed: IssuerMissing', 'gone: Deleted']);
  });

  it('notices a stream that was replaced while the connection stayed up', async (context) => {
    const { announce, raw, latest } = await setUp(context);
    await announce('edge', policies({ a: READY }));
    await context.expect.poll(latest, patiently).toEqual({ 'edge/a': 'Ready' });
    const { streams } = await (await raw()).jetstreamManager();
    const { config } = await streams.info('KEELSON');
    await streams.delete('KEELSON');
    await streams.add(config);
    await context.expect.poll(latest, patiently).toEqual({ 'edge/a': 'Ready' });
  });

  it('on election repeats what lives and marks what went, in its own cluster alone', async (context) => {
    const { expect } = context;
    const { announce, tap, raw, latest } = await setUp(context);
    await announce('other', policies({ theirs: READY }));
    const first = await announce('edge', policies({ gone: READY, renewed: READY, same: READY }));
    const lines = await tap();
    await expect.poll(() => lines.length, patiently).toBe(4);
    await first.close();

    await announce('edge', policies({ renewed: undefined, same: READY }));
    await expect
      .poll(latest, patiently)
      .toEqual({ 'edge/renewed': 'Progressing', 'edge/same': 'Ready', 'other/theirs': 'Ready' });
    const client = await raw();
    await expect
      .poll(() => storedMessages(client, 'keelson.v1.edge.state.TLSPolicy.team.same'), patiently)
      .toBe(2);
    await expect
      .poll(() => lines.slice(4).sort(), patiently)
      .toEqual(['gone: Deleted', 'renewed: Pending']);
  });

  it('repeats live state before the stream forgets it', async (context) => {
    const { announce, raw, tap } = await setUp(context);
    const cache = policies({ a: READY });
    await announce('edge', cache, { repeatIntervalMs: 200, heartbeatIntervalMs: 100 });
    const [client, lines] = [await raw(), await tap()];
    await context.expect
      .poll(() => storedMessages(client, 'keelson.v1.edge.state.>'), patiently)
      .toBeGreaterThan(3);
    cache.set('a', DOWN);
    await context.expect.poll(() => lines, patiently).toEqual(['a: Enforced', 'a: IssuerMissing']);
  });

  it('never lets a message that was held up replace a newer one', async (context) => {
    const { expect } = context;
    const { nats, announce, latest, raw, watch } = await setUp(context);
    const relay = await startRelay(nats.port, context);
    const cache = policies({ a: READY });
    await announce('edge', cache, { heartbeatIntervalMs: 60_000 }, { natsUrl: relay.url });
    const client = await raw();
    const heartbeats = () => storedMessages(client, 'keelson.v1.edge.service.*');
    await expect.poll(heartbeats, patiently).toBe(1);

    const delayed = relay.delay(DOWN.reason);
    cache.set('a', DOWN);
    const deliver = await delayed;
    cache.set('a', READY);
    await expect.poll(heartbeats, patiently).toBe(2);

    expect(await deliver()).toContain('wrong last sequence');
    expect(await latest()).toEqual({ 'edge/a': 'Ready' });
    expect(
      (await (await watch()).fleet()).isAlive({ cluster: 'edge', service: 'tls-controller' }),
    ).toBe(true);
  });

  it('announces thousands of resources, whatever one of them says', async (context) => {
    const { announce, latest } = await setUp(context);
    const cache = policies(
      Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`p${n}`, READY])),
    );
    cache.set('huge', { ...DOWN, message: '\ud800é'.repeat(1_000_000) });
    cache.set('broken', READY);
    Object.defineProperty(cache.get({ name: 'broken' }), 'status', { get: () => JSON.parse('{') });
    await announce('edge', cache);
    await context.expect
      .poll(async () => Object.keys(await latest()).length, { ...patiently, interval: 500 })
      .toBe(2002);
    context
      .expect(await latest())
      .toMatchObject({ 'edge/huge': 'Failing', 'edge/broken': 'Unknown' });
  });
});
