import { headers } from 'nats';
import { describe, it } from 'vitest';
import { clientsOf, DOWN, patiently, policies, READY, useServers } from '../bus.fixture.ts';
import { seal } from '../wire/envelope.ts';
import { stateCodec } from '../wire/state.ts';

const servers = useServers();
const policy = { cluster: 'edge', namespace: 'team', name: 'a' };

/** A follower that is read only when it says that something has changed, as a controller's is. */
async function setUp(context, member = {}) {
  const nats = await servers().nats({ name: `nats-${context.task.id}` });
  const clients = clientsOf(nats, context);
  const cache = policies({ a: READY });
  const announcer = await clients.announce('edge', cache, member);
  const follower = (await clients.join('hub')).follow('TLSPolicy');
  let seen;
  follower.onChange(() => (seen = follower.get(policy)));
  const becomes = (expected) => context.expect.poll(() => seen, patiently).toMatchObject(expected);
  await becomes({ status: 'Known', state: { ...READY, service: 'tls-controller', uid: 'uid-a' } });
  return { nats, cache, announcer, follower, becomes, ...clients };
}

describe.concurrent('following', () => {
  it('sees changes and deletions, and knows nothing of a cluster that never spoke', async (context) => {
    const { cache, follower, becomes } = await setUp(context);
    cache.set('a', DOWN);
    await becomes({ state: DOWN });
    cache.delete('a');
    await becomes({ status: 'Absent' });
    context.expect(follower.get({ namespace: 'team', name: 'a' })).toEqual({
      status: 'Unknown',
      reason: 'ServiceQuiet',
      message: 'tls-controller on cluster hub is not sending heartbeats',
    });
  });

  it('knows the state as soon as it has settled', async (context) => {
    const { join } = await setUp(context, { heartbeatIntervalMs: 60_000 });
    const follower = (await join('other')).follow('TLSPolicy');
    await follower.settled;
    context.expect(follower.get(policy).status).toBe('Known');
  });

  it('takes the state of a quiet service as stale, also when it joins later', async (context) => {
    const { announcer, announce, becomes, join } = await setUp(context);
    await announcer.close();
    await becomes({ status: 'Unknown', reason: 'ServiceQuiet' });
    const late = (await join('other')).follow('TLSPolicy');
    await late.settled;
    context.expect(late.get(policy)).toMatchObject({ status: 'Unknown' });

    await announce('edge', policies({ a: DOWN }));
    await becomes({ status: 'Known', state: DOWN });
  });

  it('takes state as stale while its service cannot read its cluster', async (context) => {
    const { cache, becomes } = await setUp(context);
    cache.problem = { message: 'connection refused' };
    await becomes({ status: 'Unknown', reason: 'ServiceQuiet' });
    cache.problem = undefined;
    await becomes({ status: 'Known' });
  });

  it('says that NATS is down, and reads a wiped stream from its start', async (context) => {
    const { nats, cache, becomes } = await setUp(context);
    await nats.kill();
    await becomes({ status: 'Unknown', reason: 'BusUnavailable' });
    cache.set('a', DOWN);
    await nats.restart({ wipe: true });
    await becomes({ status: 'Known', state: DOWN });
  });

  it('goes on after its stream is deleted under it', async (context) => {
    const { raw, cache, becomes } = await setUp(context);
    await (await (await raw()).jetstreamManager()).streams.delete('KEELSON');
    cache.set('a', DOWN);
    await becomes({ status: 'Known', state: DOWN });
  });

  it('does not keep a state that an unreadable message has replaced', async (context) => {
    const { raw, becomes } = await setUp(context);
    await (
      await raw()
    )
      .jetstream()
      .publish('keelson.v1.edge.state.TLSPolicy.team.a', Buffer.from('?'));
    await becomes({ status: 'Unknown', reason: 'StateNotCurrent' });
  });

  it('skips what it cannot read, and reads a message from a later version', async (context) => {
    const { raw, follower, tap } = await setUp(context);
    const lines = await tap();
    const stream = (await raw()).jetstream();
    const subject = (name: string) => `keelson.v1.edge.state.TLSPolicy.team.${name}`;
    const state = { ...READY, service: 'tls-controller', conditions: [], details: {} };
    const sealed = seal(stateCodec, state, { cluster: 'edge', service: 'tls-controller' });

    await stream.publish(subject('bare'), sealed.data);
    await stream.publish(subject('foreign'), sealed.data, { headers: headers() });
    await stream.publish(subject('garbled'), Buffer.from([0x0a, 0xff]), {
      headers: sealed.headers,
    });
    await stream.publish(subject('too.many'), sealed.data, { headers: sealed.headers });
    const unknownHealthAndField = Buffer.from([0x20, 99, 0xf8, 0x07, 1]);
    await stream.publish(subject('later'), Buffer.concat([sealed.data, unknownHealthAndField]), {
      headers: sealed.headers,
    });

    await context.expect
      .poll(() => follower.get({ ...policy, name: 'later' }), patiently)
      .toMatchObject({ state: { health: 'Unknown', reason: 'Enforced' } });
    await context.expect.poll(() => lines, patiently).toEqual(['a: Enforced', 'later: Enforced']);
  });
});
