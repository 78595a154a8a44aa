import { describe, it } from 'vitest';
import {
  clientsOf,
  DOWN,
  patiently,
  policies,
  READY,
  recordingLog,
  RELEASED_STREAM,
  useServers,
} from '../bus.fixture.ts';

const servers = useServers();
const MIB = 1024 * 1024;
const EDGE = { cluster: 'edge', service: 'tls-controller' };
const ref = (name: string) => ({ cluster: 'edge', namespace: 'team', name });

async function setUp(context, config?: string) {
  const nats = await servers().nats({ name: `nats-${context.task.id}`, config });
  const clients = clientsOf(nats, context);
  const client = await clients.raw();
  const { streams } = await client.jetstreamManager();
  const becomes = (read, expected) => context.expect.poll(read, patiently).toMatchObject(expected);
  return { nats, client, streams, becomes, ...clients };
}

const account = (jetStream: string, denied = 'nothing') =>
  `no_auth_user: edge, accounts { FLEET { jetstream: ${jetStream},
    users: [{user: edge, password: e, permissions: {publish: {deny: "${denied}"}}}] } }`;

describe.concurrent('when NATS denies a state subject', () => {
  async function deny(context, initial, subject: string) {
    const world = await setUp(context, account('enabled'));
    const cache = policies(initial);
    await world.announce('edge', cache);
    const follower = (await world.join('hub')).follow('TLSPolicy');
    const seen = {};
    follower.onChange(() => {
      for (const name of ['a', 'b', 'new']) seen[name] = follower.get(ref(name));
    });
    await world.becomes(() => seen, { a: { status: 'Known' }, new: { status: 'Absent' } });
    world.nats.reload(account('enabled', `keelson.v1.edge.state.TLSPolicy.team.${subject}`));
    const { process } = world.nats;
    await process.waitFor('it has reloaded', () => process.log().includes('Reloaded server'));
    return { ...world, cache, seen: () => seen };
  }
  const notCurrent = { status: 'Unknown', reason: 'StateNotCurrent' };

  it.for([
    ['fails', (cache) => cache.set('a', DOWN), { status: 'Known', state: DOWN }],
    ['is deleted', (cache) => cache.delete('a'), { status: 'Absent' }],
  ])(
    'the old "ready" of a resource that %s is stale, until it is allowed',
    async ([, change, after], context) => {
      const { nats, cache, seen, becomes, watch } = await deny(
        context,
        { a: READY, b: READY },
        'a',
      );
      change(cache);
      await becomes(seen, { a: notCurrent, b: { status: 'Known' } });
      const newcomer = await (await watch()).fleet();
      const current = newcomer.resources().filter((event) => newcomer.isCurrent(event));
      context.expect(current.map(({ resource }) => resource.name)).toEqual(['b']);

      nats.reload(account('enabled'));
      await becomes(seen, { a: after });
    },
  );

  it('a resource that was never announced does not pass for absent', async (context) => {
    const { cache, seen, becomes } = await deny(context, { a: READY }, 'new');
    cache.set('new', DOWN);
    await becomes(seen, { a: { status: 'Known' }, new: notCurrent });
    cache.delete('new');
    await becomes(seen, { new: { status: 'Absent' } });
  });

  it('all is stale once there are too many to list', async (context) => {
    const names = Array.from({ length: 101 }, (_, index) => `p${index}`);
    const initial = Object.fromEntries([...names, 'a'].map((name) => [name, READY]));
    const { cache, seen, becomes } = await deny(context, initial, '*');
    for (const name of names) cache.set(name, DOWN);
    await becomes(seen, { a: notCurrent });
  });
});

describe.concurrent("the stream's size", () => {
  it.for([
    [1024, '{max_file: 2GB}'],
    [64, '{max_file: 100MB}'],
  ])('is limited to %i MiB in an account with %s', async ([mebibytes, limits], context) => {
    const { announce, streams, becomes } = await setUp(context, account(limits));
    await announce('edge', policies({ a: READY }));
    await becomes(() => streams.info('KEELSON'), {
      config: { max_bytes: mebibytes * MIB, discard: 'old' },
    });
  });

  it('is limited in a stream from the last release, which keeps every message', async (context) => {
    const { announce, client, streams } = await setUp(context, account('{max_file: 100MB}'));
    const before = await streams.add({ ...RELEASED_STREAM });
    // More than the 64 MiB that a new stream would get here.
    for (let index = 0; index < 280; index++) {
      await client.jetstream().publish(`keelson.v1.old.state.K.n.r${index}`, Buffer.alloc(250_000));
    }
    await announce('edge', policies({ a: READY }));
    await context.expect
      .poll(async () => (await streams.info('KEELSON')).state.last_seq, patiently)
      .toBeGreaterThan(280);
    const after = await streams.info('KEELSON');
    context.expect(after.config.max_bytes).toBeGreaterThan(after.state.bytes);
    context
      .expect(after)
      .toMatchObject({ created: before.created, config: RELEASED_STREAM, state: { first_seq: 1 } });
  });

  it('holds under a flood: readers see that state is missing, until its service sends it again', async (context) => {
    const { announce, client, streams, becomes, watch, latest } = await setUp(context);
    await streams.add({ ...RELEASED_STREAM, max_bytes: MIB });
    const { log, warnings } = recordingLog();
    await announce('edge', policies({ a: DOWN }), { log, heartbeatIntervalMs: 300 });
    await becomes(latest, { 'edge/a': 'Failing' });

    let floods = 0;
    async function fillHalf() {
      const subject = () => `keelson.v1.loud.state.K.n.r${floods++}`;
      for (let count = 0; count < 3; count++)
        await client.jetstream().publish(subject(), Buffer.alloc(200_000));
    }
    // The heartbeat between the halves outlives the state that came before them.
    const heartbeats = client.subscribe('keelson.v1.edge.service.*');
    async function newcomerAfterFlood() {
      await fillHalf();
      const before = heartbeats.getReceived();
      await context.expect.poll(() => heartbeats.getReceived(), patiently).toBeGreaterThan(before);
      await fillHalf();
      const fleet = await (await watch()).fleet();
      await context.expect.poll(() => fleet.isAlive(EDGE), patiently).toBe(true);
      return { known: fleet.resources().length, missing: fleet.missing(EDGE) };
    }
    await becomes(newcomerAfterFlood, { known: 0, missing: 1 });
    context.expect((await streams.info('KEELSON')).state.bytes).toBeLessThanOrEqual(MIB);

    await becomes(latest, { 'edge/a': 'Failing' });
    context.expect((await (await watch()).fleet()).missing(EDGE)).toBe(0);
    context.expect(warnings.join()).toContain('full');
  });
});
