import { once } from 'node:events';
import { createServer as createTlsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import { Authority } from '@keelson/servers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Client } from '../index.ts';
import { listen } from '../http/scripted-server.fixture.ts';

function clientOf(cluster, options) {
  const client = new Client({ cluster, user: {} }, options);
  onTestFinished(() => client.close());
  return client;
}

describe('a SOCKS proxy', () => {
  /** Tunnels to a server with a certificate for `certified`, whatever host is asked for. */
  async function through(host, certified) {
    const authority = await Authority.create();
    const identity = await authority.serverCertificate([certified]);
    const port = await listen(createTlsServer(identity, (_, response) => response.end('{}')));
    const asked = [];
    const proxy = createServer(async (socket) => {
      await once(socket, 'data');
      socket.write(Buffer.from([5, 0]));
      const [request] = await once(socket, 'data');
      asked.push(request[3] === 3 ? request.subarray(5, -2).toString() : 'an address');
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    const client = clientOf({
      server: `https://${host}:${port}`,
      'certificate-authority-data': btoa(authority.cert),
      'proxy-url': `socks5://127.0.0.1:${await listen(proxy)}`,
    });
    return { asked, read: () => client.getPath('/version') };
  }

  it('is given the name of the server, which only it may be able to resolve', async () => {
    const { asked, read } = await through('localhost', 'localhost');
    await read();
    await read();
    expect(asked).toEqual(['localhost']);
  });

  it("holds the certificate to the server's address", async () => {
    expect(await (await through('127.0.0.1', '127.0.0.1')).read()).toEqual({});
    await expect((await through('127.0.0.1', 'localhost')).read()).rejects.toThrow('altnames');
  });
});

describe.each(['http', 'socks5'])('a silent %s proxy', (scheme) => {
  const silent = async (options) => {
    const port = await listen(createServer());
    const server = `https://127.0.0.1:${port}`;
    return clientOf({ server, 'proxy-url': `${scheme}://me:s3cret@127.0.0.1:${port}` }, options);
  };
  // The proxy agents give up by themselves, but only after 30 s or more.
  const options = { timeout: 25_000 };

  it('does not outlast the deadline, and is named without its password', options, async () => {
    const attempt = (await silent({ timeoutMs: 50 })).getPath('/version');
    await expect(attempt).rejects.toThrow(
      /through the proxy 127\.0\.0\.1:\d+ \(no answer in 0.05 s/,
    );
    await expect(attempt).rejects.not.toThrow('s3cret');
  });

  it('does not outlast the signal', options, async () => {
    const attempt = (await silent()).getPath('/version', { signal: AbortSignal.timeout(50) });
    await expect(attempt).rejects.toMatchObject({ name: 'TimeoutError' });
  });
});
