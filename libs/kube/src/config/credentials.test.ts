import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Authority, eventually } from '@keelson/servers';
import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Client } from '../index.ts';
import { scriptedServer } from '../http/scripted-server.fixture.ts';

const directory = mkdtempSync(join(tmpdir(), 'keelson-credentials-'));
afterAll(() => rmSync(directory, { recursive: true }));
afterEach(() => vi.useRealTimers());

function file(name, content) {
  writeFileSync(join(directory, name), content);
  return join(directory, name);
}

/** Gives a function that makes a request, and says which authorization it carried. */
async function signedInAs(user) {
  const server = await scriptedServer(({ headers }, response) =>
    response.end(JSON.stringify(headers.authorization ?? 'none')),
  );
  const client = new Client({ cluster: { server }, user });
  return (call) => client.getPath('/', call);
}

it.each([
  [{}, 'none'],
  [{ token: 'a' }, 'Bearer a'],
  [{ username: 'a', password: 'b' }, 'Basic YTpi'],
  [{ username: 'a' }, 'Basic YTo='],
  [{ username: 'a', token: 'b' }, 'Bearer b'],
])('the user %j signs in with %s', async (user, expected) => {
  expect(await (await signedInAs(user))()).toBe(expected);
});

it('an intermediate authority is trusted without its root, and its sibling is not', async () => {
  const root = await Authority.create();
  const [issuer, sibling] = [await root.intermediate(), await root.intermediate()];
  const server = createServer(await issuer.serverCertificate(['127.0.0.1']), (_, response) =>
    response.end('"hello"'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const trusting = ({ cert }) => {
    const cluster = {
      server: `https://127.0.0.1:${server.address().port}`,
      'certificate-authority-data': btoa(cert),
    };
    return new Client({ cluster, user: {} }).getPath('/');
  };
  expect(await trusting(issuer)).toBe('hello');
  await expect(trusting(sibling)).rejects.toThrow('certificate-authority');
});

describe('a credential plugin', () => {
  const plugin = (script) => ({ exec: { command: process.execPath, args: ['-e', script] } });
  const countsItsRuns = (name, expirationTimestamp) =>
    plugin(`
      fs.appendFileSync(${JSON.stringify(join(directory, name))}, 'x');
      const token = fs.readFileSync(${JSON.stringify(join(directory, name))}, 'utf8');
      console.log(JSON.stringify({ status: { token, ...${JSON.stringify({ expirationTimestamp })} } }));`);

  it.each([
    ['no expiry', undefined, 'Bearer x'],
    ['a later expiry', '2999-01-01T00:00:00Z', 'Bearer x'],
    ['an expiry that has passed', '2001-01-01T00:00:00Z', 'Bearer xx'],
  ])('is asked again only when due, given %s', async (name, expiry, expected) => {
    vi.useFakeTimers({ toFake: ['performance'] });
    const ask = await signedInAs(countsItsRuns(name, expiry));
    await ask();
    vi.advanceTimersByTime(61_000);
    expect(await ask()).toBe(expected);
  });

  it('that hangs holds no request past its signal, and is ended after two minutes', async () => {
    const pidFile = join(directory, 'pid');
    const ask = await signedInAs(
      plugin(`fs.writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));
        setTimeout(() => {}, 50_000)`),
    );
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const patient = ask().catch((error) => error);
    await expect(ask({ signal: AbortSignal.timeout(50) })).rejects.toThrow('timeout');
    const pid = await vi.waitFor(
      () => Number(readFileSync(pidFile, 'utf8')) || expect.fail('no pid yet'),
      { timeout: 30_000 },
    );
    vi.advanceTimersByTime(120_000);
    vi.useRealTimers();
    expect((await patient).message).toContain('no answer in 120 s');
    await eventually('it has ended', () => (expect(() => process.kill(pid, 0)).toThrow(), true));
  });

  it.each([
    [plugin('process.exit(3)'), 'it exited with 3'],
    [plugin('console.log("{}")'), 'it printed no ExecCredential'],
    [plugin('process.stdin.resume()'), 'it printed no ExecCredential'],
    [
      { exec: { command: join(directory, 'absent'), installHint: 'Install it\nwith apt.' } },
      'is not installed: Install it with apt.',
    ],
  ])('that fails is explained (%#)', { timeout: 25_000 }, async (user, expected) => {
    await expect((await signedInAs(user))()).rejects.toThrow(expected);
  });
});

it('an OIDC auth-provider gives its id-token, and says how to renew one that has expired', async () => {
  const tokenUntil = (exp) =>
    `e30.${Buffer.from(JSON.stringify({ exp })).toString('base64url')}.c2ln`;
  const issuer = await scriptedServer((_, response) => response.writeHead(500).end());
  const config = { 'client-id': 'a', 'refresh-token': 'b', 'idp-issuer-url': issuer };
  const ask = async (exp) => {
    const provider = { name: 'oidc', config: { ...config, 'id-token': tokenUntil(exp) } };
    return (await signedInAs({ 'auth-provider': provider }))();
  };
  expect(await ask(9e9)).toBe(`Bearer ${tokenUntil(9e9)}`);
  await expect(ask(1)).rejects.toThrow('run any kubectl command');
});

describe('files that rotate', () => {
  it.each([
    ['missing', (path) => rmSync(path)],
    ['empty', (path) => writeFileSync(path, '')],
  ])('may be %s for a moment', async (name, spoil) => {
    vi.useFakeTimers({ toFake: ['performance'] });
    const tokenFile = file(name, 'old');
    const ask = await signedInAs({ tokenFile });
    await ask();
    spoil(tokenFile);
    vi.advanceTimersByTime(61_000);
    expect(await ask()).toBe('Bearer old');
    file(name, 'new');
    vi.advanceTimersByTime(61_000);
    expect(await ask()).toBe('Bearer new');
  });

  it('may hold a new key beside the old certificate, which is an error only at the start', async () => {
    const authority = await Authority.create();
    const [old, next] = await Promise.all(
      ['a', 'a'].map((name) => authority.clientCertificate(name)),
    );
    vi.useFakeTimers({ toFake: ['performance'] });
    const user = {
      'client-certificate': file('crt', old.cert),
      'client-key': file('key', old.key),
    };
    const ask = await signedInAs(user);
    await ask();
    file('key', next.key);
    vi.advanceTimersByTime(61_000);
    expect(await ask()).toBe('none');
    await expect((await signedInAs(user))()).rejects.toThrow('give a matching pair in PEM');
  });
});
