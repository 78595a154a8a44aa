import { createServer } from 'node:https';
import { connect, createServer as createRelay } from 'node:net';
import { Authority, eventually } from '@keelson/servers';
import { describe, expect, it } from 'vitest';
import { ConfigMap } from '../cluster.fixture.ts';
import { Client } from '../index.ts';
import { listen } from './scripted-server.fixture.ts';

const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: 'a', name: 'a' } };

/** A client whose connections stall before their handshake, until the test lets them through. */
async function behindSlowRelay() {
  const authority = await Authority.create();
  const [arrived, stalled, lease] = [[], [], { held: true }];
  const port = await listen(
    createServer(await authority.serverCertificate(['127.0.0.1']), ({ method }, response) => {
      arrived.push(method);
      response.end(JSON.stringify(object));
    }),
  );
  const relay = await listen(createRelay((socket) => stalled.push(socket)));
  const cluster = {
    server: `https://127.0.0.1:${relay}`,
    'certificate-authority-data': btoa(authority.cert),
  };
  const beforeWrite = () => {
    if (!lease.held) throw new Error('The Lease is lost');
  };
  const connected = async (meanwhile) => {
    const socket = await eventually('it has dialled', () => stalled.shift());
    meanwhile?.();
    socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  };
  return { client: new Client({ cluster, user: {} }, { beforeWrite }), arrived, lease, connected };
}

describe('a write', () => {
  it('is withheld if the Lease goes while its connection is being made', async () => {
    const { client, arrived, lease, connected } = await behindSlowRelay();
    const writing = client.create(ConfigMap, object).catch((error) => error.message);
    await connected(() => (lease.held = false));
    expect(await writing).toBe('The Lease is lost');
    await Promise.all([client.get(ConfigMap, object.metadata), connected()]);
    expect(arrived).toEqual(['GET']);
  });

  it('is withheld on a connection that is open already', async () => {
    const { client, arrived, lease, connected } = await behindSlowRelay();
    await Promise.all([client.create(ConfigMap, object), connected()]);
    await client.delete(ConfigMap, object.metadata);
    lease.held = false;
    await expect(client.create(ConfigMap, object)).rejects.toThrow('The Lease is lost');
    expect(arrived).toEqual(['POST', 'DELETE']);
  });
});
