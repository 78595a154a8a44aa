import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { nkeys } from 'nats';
import { describe, expect, it, onTestFinished } from 'vitest';
import { clusterNameOf, connectionOptions } from './options.ts';

const notCredentials = fileURLToPath(new URL('../../package.json', import.meta.url));

describe('the NATS flags', () => {
  it('take a list of servers as people type it', () => {
    const options = connectionOptions({ natsUrl: ' nats://a:1, b ,tls://[::1]:3/,\n' });
    expect(options.map(({ servers }) => servers)).toEqual(['a:1', 'b:4222', '[::1]:3']);
  });

  it('sign in to each server as its own address says, or else as the first does', () => {
    const options = connectionOptions({ natsUrl: 'ann:1@a,nats://bob:x%2Fy@b,c' });
    expect(options.map(({ authenticator }) => authenticator())).toEqual([
      { user: 'ann', pass: '1' },
      { user: 'bob', pass: 'x/y' },
      { user: 'ann', pass: '1' },
    ]);
  });

  it.each([
    [{ natsUrl: 'nats://hunter2/x@a' }, 'percent-encode it'],
    [{ natsUrl: 'hunter2#x@a' }, 'percent-encode it'],
    [{ natsUrl: 'tls://user:hunter2?x@a' }, 'percent-encode it'],
    [{ natsUrl: 'nats://hunter2,x@a' }, 'a comma or a space'],
    [{ natsUrl: 'hunter2,x,y@a,b' }, 'a comma or a space'],
    [{ natsUrl: 'nats://user:hunter2 x@a' }, 'a comma or a space'],
    [{ natsUrl: 'nats://a,tls://user:x@hunter2,y@b' }, 'a comma or a space'],
    [{ natsUrl: 'nats://hunter2,@a' }, 'a comma or a space'],
    [{ natsUrl: '' }, 'give --nats-url'],
    [{ natsUrl: 'a, https://user:hunter2@b' }, 'entry 2 of --nats-url'],
    [{ natsPassword: 'hunter2' }, '--nats-password needs --nats-user'],
    [{ natsUser: 'a', natsToken: 'hunter2' }, 'give only one of'],
    [{ natsTlsCertFile: 'tls.crt' }, 'go together'],
    [{ natsTlsCaFile: '/no/such/file' }, 'cannot read --nats-tls-ca-file'],
    [{ natsTlsCaFile: notCredentials }, 'is not PEM text'],
    [{ natsCredsFile: notCredentials }, 'is not a NATS credentials file'],
    [{ natsNkeyFile: notCredentials }, 'holds no user NKey seed'],
    [{ natsInboxPrefix: '_INBOX.>' }, '--nats-inbox-prefix must be'],
  ])('refuse %o without quoting a secret', (options, message) => {
    const attempt = () => connectionOptions({ natsUrl: 'nats://a', ...options });
    expect(attempt).toThrow(message);
    expect(attempt).not.toThrow('hunter2');
  });

  it.each([undefined, 'Edge 1', 'edge.*'])('refuse the cluster name %s', (clusterName) => {
    expect(() => clusterNameOf({ clusterName })).toThrow('--cluster-name');
  });
});

describe('TLS is required without being asked for', () => {
  const requiresTls = (options) => connectionOptions(options).map(({ tls }) => tls !== undefined);

  it.each([
    [{ natsUrl: 'nats://nats.example.com', natsToken: 't' }, [true]],
    [{ natsUrl: 'nats://ann:p@10.0.0.1' }, [true]],
    [
      { natsUrl: 'localhost.example.com,127.0.0.1.example.com,[fd00::1]', natsToken: 't' },
      [true, true, true],
    ],
    [{ natsUrl: 'nats://t@localhost,nats.example.com' }, [false, true]],
    [
      { natsUrl: 'LOCALHOST,127.8.0.1,[::1]', natsUser: 'a', natsPassword: 'p' },
      [false, false, false],
    ],
    [{ natsUrl: 'nats.example.com', natsToken: 't', natsAllowPlainText: true }, [false]],
    [{ natsUrl: 'tls://nats.example.com', natsToken: 't', natsAllowPlainText: true }, [true]],
    [{ natsUrl: 'nats.example.com' }, [false]],
  ])('for %j: %j', (options, expected) => expect(requiresTls(options)).toEqual(expected));

  it('for a bearer JWT, and not for a key that only signs', () => {
    const folder = mkdtempSync(join(tmpdir(), 'keelson-creds-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const seed = Buffer.from(nkeys.createUser().getSeed()).toString();
    const withFile = (flag, text) => {
      writeFileSync(join(folder, flag), text);
      return requiresTls({ natsUrl: 'nats.example.com', [flag]: join(folder, flag) })[0];
    };
    const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
    const creds = (nats) =>
      block(
        'NATS USER JWT',
        `e30.${Buffer.from(JSON.stringify({ nats })).toString('base64url')}.c2ln`,
      ) + block('USER NKEY SEED', seed);
    expect(withFile('natsNkeyFile', seed)).toBe(false);
    expect(withFile('natsCredsFile', creds({ type: 'user' }))).toBe(false);
    expect(withFile('natsCredsFile', creds({ type: 'user', bearer_token: true }))).toBe(true);
  });
});
