import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, createServer as createRelay } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ConfigMap, useControlPlane } from '../cluster.fixture.ts';
import { Client, loadConnection } from '../index.ts';

const shared = useControlPlane();

const file = (name, content) => {
  writeFileSync(join(shared.servers.directory, name), content);
  return join(shared.servers.directory, name);
};
const clientFor = (user, cluster = {}) => {
  const { url: server, caFile } = shared.plane;
  const config = {
    'current-context': 'test',
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    clusters: [{ name: 'test', cluster: { server, 'certificate-authority': caFile, ...cluster } }],
    users: [{ name: 'test', user }],
  };
  return new Client(loadConnection({ path: file('kubeconfig', JSON.stringify(config)) }));
};
const Review = {
  apiVersion: 'authentication.k8s.io/v1',
  kind: 'SelfSubjectReview',
  plural: 'selfsubjectreviews',
};
const whoIs = async (client) =>
  (await client.create(Review, { ...Review, plural: undefined, metadata: {} })).status.userInfo
    .username;
const admin = () => ({ token: shared.plane.adminToken });
const plugin = (script) => ({
  exec: {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: process.execPath,
    args: ['-e', script],
  },
});
const splice = (socket) => {
  const { hostname, port } = new URL(shared.plane.url);
  const upstream = connect(port, hostname).on('error', () => socket.destroy());
  socket
    .on('error', () => upstream.destroy())
    .pipe(upstream)
    .pipe(socket);
};
const listen = async (server, host) => {
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
};

describe('a kubeconfig', () => {
  it('may hold a client certificate', async () => {
    const { cert, key } = await shared.plane.clientCertificate('certified');
    const user = { 'client-certificate': file('cert', cert), 'client-key-data': btoa(key) };
    expect(await whoIs(clientFor(user))).toBe('certified');
  });

  it('may impersonate', async () => {
    expect(await whoIs(clientFor({ ...admin(), as: 'other' }))).toBe('other');
  });

  it('may impersonate groups', async () => {
    const client = clientFor({ ...admin(), as: 'other', 'as-groups': ['a', 'b'] });
    const { status } = await client.create(Review, { ...Review, plural: undefined, metadata: {} });
    expect(status.userInfo.groups).toEqual(['a', 'b', 'system:authenticated']);
  });

  it('may take a client certificate from a plugin', async () => {
    const { cert, key } = await shared.plane.clientCertificate('plugged');
    const answer = JSON.stringify({ status: { clientCertificateData: cert, clientKeyData: key } });
    expect(await whoIs(clientFor(plugin(`console.log(${JSON.stringify(answer)})`)))).toBe(
      'plugged',
    );
  });

  it('may run a plugin, once for many requests, and again when its token is refused', async () => {
    const runs = file('runs', '');
    const client = clientFor(
      plugin(`
          const first = fs.readFileSync(${JSON.stringify(runs)}).length === 0;
          fs.appendFileSync(${JSON.stringify(runs)}, JSON.parse(process.env.KUBERNETES_EXEC_INFO).kind + ' ');
          const token = first ? 'revoked' : '${shared.plane.adminToken}';
          console.log(JSON.stringify({ status: { token, expirationTimestamp: '2999-01-01T00:00:00Z' } }));`),
    );
    expect(await Promise.all([client, client, client].map(whoIs))).toEqual([
      'admin',
      'admin',
      'admin',
    ]);
    expect(readFileSync(runs, 'utf8')).toBe('ExecCredential ExecCredential ');
  });

  it('does not quote what a broken plugin printed', async () => {
    const attempt = whoIs(clientFor(plugin('console.log("s3cret")')));
    await expect(attempt).rejects.toThrow('it printed no ExecCredential');
    await expect(attempt).rejects.not.toThrow('s3cret');
  });

  it('is held to its authority and its tls-server-name', async () => {
    const named = (name) => whoIs(clientFor(admin(), { 'tls-server-name': name }));
    expect(await named('kubernetes.default.svc')).toBe('admin');
    await expect(named('other.example')).rejects.toThrow('tls-server-name');
    const untrusted = { 'certificate-authority': undefined };
    await expect(whoIs(clientFor(admin(), untrusted))).rejects.toThrow('certificate-authority');
    const unchecked = { ...untrusted, 'insecure-skip-tls-verify': true };
    expect(await whoIs(clientFor(admin(), unchecked))).toBe('admin');
  });

  it('may go through a proxy-url, over one tunnel', async () => {
    const tunnels = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      tunnels.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      splice(socket);
    });
    const client = clientFor(admin(), {
      'proxy-url': `http://127.0.0.1:${await listen(proxy, '127.0.0.1')}`,
    });
    expect([await whoIs(client), await whoIs(client)]).toEqual(['admin', 'admin']);
    expect(tunnels).toEqual([new URL(shared.plane.url).host]);
    client.close();
  });

  it.for(['127.0.0.1', '::1'])(
    'is not needed in a pod whose server is at %s',
    async (host, { skip }) => {
      const port = await listen(createRelay(splice), host).catch(() =>
        skip(`${host} is not available`),
      );
      const serviceAccountDir = join(shared.servers.directory, 'account');
      mkdirSync(serviceAccountDir, { recursive: true });
      copyFileSync(shared.plane.caFile, join(serviceAccountDir, 'ca.crt'));
      file('account/token', shared.plane.adminToken);
      const env = { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: String(port) };
      const client = new Client(loadConnection({ env, serviceAccountDir }));
      expect(await client.get(ConfigMap, { namespace: 'default', name: 'none' })).toBeUndefined();
      expect(await whoIs(client)).toBe('admin');
      client.close();
    },
  );
});
