import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { freePort } from '@keelson/servers';
import { nkeys } from 'nats';
import { describe, it } from 'vitest';
import { clientsOf, patiently, policies, READY, useServers } from '../bus.fixture.ts';

const servers = useServers();

function file(name: string, text: string): string {
  const path = join(servers().directory, name);
  writeFileSync(path, text);
  return path;
}

const seedOf = (pair) => Buffer.from(pair.getSeed()).toString();

function jwt(issuer, subject, nats: object): string {
  const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const claims = {
    iss: issuer.getPublicKey(),
    sub: subject.getPublicKey(),
    iat: 1,
    nats: { ...nats, version: 2 },
  };
  const signed = `${part({ typ: 'JWT', alg: 'ed25519-nkey' })}.${part(claims)}`;
  return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString('base64url')}`;
}

async function setUp(context, config: string) {
  const nats = await servers().nats({ name: `nats-${context.task.id}`, config });
  const { announce, latest, join } = clientsOf(nats, context);
  return {
    nats,
    async works(options) {
      const bus = await announce('edge', policies({ a: READY }), {}, options);
      await context.expect.poll(() => latest(options), patiently).toEqual({ 'edge/a': 'Ready' });
      await bus.close();
    },
    fails: (options, message: string | RegExp) =>
      context.expect(join('edge', {}, options)).rejects.toThrow(message),
    announce,
    latest,
  };
}

async function tlsConfig(name: string, more = '') {
  const { cert, key } = await servers().authority.serverCertificate(['127.0.0.1', 'localhost']);
  const ca = file(`${name}-ca.crt`, servers().authority.cert);
  const files = `cert_file: "${file(`${name}.crt`, cert)}", key_file: "${file(`${name}.key`, key)}"`;
  return { ca, config: `tls { ${files}, ca_file: "${ca}", timeout: 30, ${more} }` };
}

describe.concurrent('signing in', () => {
  it('works with a user and password, as flags or in the URL', async (context) => {
    const { nats, works, fails } = await setUp(
      context,
      'authorization { user: edge, password: "p@ss" }',
    );
    await works({ natsUser: 'edge', natsPassword: 'p@ss\n' });
    await works({ natsUrl: nats.url.replace('//', '//edge:p%40ss@') });
    await fails(
      { natsUrl: nats.url.replace('//', '//edge:wrong@') },
      new RegExp(`^cannot connect to NATS at 127.0.0.1:${nats.port}: it refused the credentials$`),
    );
  });

  it('works with a token, as a flag or in the URL', async (context) => {
    const { nats, works, fails } = await setUp(context, 'authorization { token: "t0,ken" }');
    await works({ natsToken: 't0,ken' });
    await works({ natsUrl: nats.url.replace('//', '//t0%2Cken@') });
    await fails({}, 'refused the credentials');
  });

  it('works with an NKey, and takes up a new one when the file changes', async (context) => {
    const [user, stranger] = [nkeys.createUser(), nkeys.createUser()];
    const { nats, announce, latest } = await setUp(
      context,
      `authorization { users: [{ nkey: ${user.getPublicKey()} }] }`,
    );
    const good = { natsNkeyFile: file('good.nk', `${seedOf(user)}\r\n`) };
    await announce(
      'edge',
      policies({ a: READY }),
      {},
      { natsNkeyFile: file('user.nk', seedOf(user)) },
    );
    file('user.nk', seedOf(stranger));
    await nats.restart({ wipe: true });
    await nats.process.waitFor('the stranger is refused', () =>
      nats.process.log().includes('authentication error'),
    );
    file('user.nk', seedOf(user));
    await context.expect.poll(() => latest(good), patiently).toEqual({ 'edge/a': 'Ready' });
  });

  it('works with a credentials file, also one saved on Windows', async (context) => {
    const [operator, system, account, user] = [
      nkeys.createOperator(),
      nkeys.createAccount(),
      nkeys.createAccount(),
      nkeys.createUser(),
    ];
    const unlimited = { subs: -1, data: -1, payload: -1 };
    const limits = {
      ...unlimited,
      conn: -1,
      mem_storage: -1,
      disk_storage: -1,
      streams: -1,
      consumer: -1,
    };
    const { works } = await setUp(
      context,
      `operator: "${jwt(operator, operator, { type: 'operator' })}"
       system_account: ${system.getPublicKey()}
       resolver: MEMORY
       resolver_preload: {
         ${system.getPublicKey()}: "${jwt(operator, system, { type: 'account' })}"
         ${account.getPublicKey()}: "${jwt(operator, account, { type: 'account', limits })}"
       }`,
    );
    const block = (name: string, text: string) => [
      `-----BEGIN ${name}-----`,
      text,
      `------END ${name}------`,
    ];
    const lines = [
      ...block('NATS USER JWT', jwt(account, user, { type: 'user', ...unlimited })),
      '',
      ...block('USER NKEY SEED', seedOf(user)),
    ];
    await works({ natsCredsFile: file('unix.creds', `${lines.join('\n')}\n`) });
    await works({ natsCredsFile: file('windows.creds', `\uFEFF${lines.join('\r\n')}`) });
  });

  it('works over TLS, and refuses a server that it cannot verify', async (context) => {
    const { ca, config } = await tlsConfig('tls');
    const { works, fails } = await setUp(context, config);
    await works({ natsTlsCaFile: ca });
    await fails({}, /certificate/);
  });

  it('trusts an intermediate authority without its root, and no sibling of it', async (context) => {
    const [ours, sibling] = [
      await servers().authority.intermediate(),
      await servers().authority.intermediate(),
    ];
    const { cert, key } = await ours.serverCertificate(['127.0.0.1']);
    const config = `tls { cert_file: "${file('sub.crt', cert + ours.cert)}", key_file: "${file('sub.key', key)}", timeout: 30 }`;
    const { works, fails } = await setUp(context, config);
    await works({ natsTlsCaFile: file('sub-ca.crt', ours.cert) });
    await fails({ natsTlsCaFile: file('sibling-ca.crt', sibling.cert) }, /certificate/);
  });

  it('checks the certificate against the address that it dialled', async (context) => {
    const { cert, key } = await servers().authority.serverCertificate(['localhost']);
    const config = `tls { cert_file: "${file('local.crt', cert)}", key_file: "${file('local.key', key)}" }`;
    const { fails } = await setUp(context, config);
    await fails(
      { natsTlsCaFile: file('local-ca.crt', servers().authority.cert) },
      /does not match/,
    );
  });

  it('works over mutual TLS', async (context) => {
    const { ca, config } = await tlsConfig('mutual', 'verify: true');
    const { works, fails } = await setUp(context, config);
    const { cert, key } = await servers().authority.clientCertificate('edge');
    await works({
      natsTlsCaFile: ca,
      natsTlsCertFile: file('edge.crt', cert),
      natsTlsKeyFile: file('edge.key', key),
    });
    await fails({ natsTlsCaFile: ca }, 'cannot connect');
  });

  it('never falls back to plain text from tls://', async (context) => {
    const { nats, fails } = await setUp(context, '');
    await fails({ natsUrl: nats.url.replace('nats:', 'tls:') }, 'does not offer TLS');
  });

  it('keeps a password from a server that offers no TLS, unless told otherwise', async (context) => {
    const { nats, works, fails } = await setUp(
      context,
      'trace: true, authorization { user: edge, password: secret }',
    );
    // The system takes this for 127.0.0.1, and Keelson for the name of some host.
    const remote = { natsUrl: `nats://edge:secret@127.1:${nats.port}` };
    await fails(remote, /was not sent.*--nats-allow-plain-text/);
    const refused = nats.process.log();
    await works({ ...remote, natsAllowPlainText: true });
    context.expect(refused).not.toContain('[CONNECT');
    context.expect(nats.process.log()).toContain('[CONNECT');
  });

  it('finds the server that is up in a list, and keeps to its inbox prefix', async (context) => {
    const { nats, works } = await setUp(
      context,
      'authorization { users: [{ user: edge, password: e, permissions: { subscribe: "_EDGE.>" } }] }',
    );
    const natsUrl = `127.0.0.1:${await freePort()},${nats.url}`;
    await works({ natsUrl, natsUser: 'edge', natsPassword: 'e', natsInboxPrefix: '_EDGE' });
  });

  it('gives up on a server that accepts and stays silent', async (context) => {
    const silent = createServer((socket) => context.onTestFinished(() => void socket.destroy()));
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    context.onTestFinished(() => void silent.close());
    const { join } = clientsOf({ url: `127.0.0.1:${silent.address().port}` }, context);
    await context.expect(join('edge')).rejects.toThrow('did not answer in time');
  });
});
