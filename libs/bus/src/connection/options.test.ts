import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { clusterNameOf, connectionOptions } from './options.ts';

const notCredentials = fileURLToPath(import.meta.url);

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
