import { unescape } from 'node:querystring';
import {
  type Authenticator,
  credsAuthenticator,
  nkeyAuthenticator,
  tokenAuthenticator,
  usernamePasswordAuthenticator,
} from 'nats';
import { readFlagFile } from './flag-file.ts';
import type { BusOptions } from './options.ts';

function fromCredsFile(path: string): Authenticator {
  const text = `${readFlagFile('--nats-creds-file', path)}\n`;
  if (!text.includes('BEGIN NATS USER JWT') || !text.includes('BEGIN USER NKEY SEED')) {
    throw new Error(`${path} is not a NATS credentials file: it needs a user JWT and an NKey seed`);
  }
  return credsAuthenticator(Buffer.from(text));
}

function fromNkeyFile(path: string): Authenticator {
  const seed = /\bSU[A-Z2-7]{56}\b/.exec(readFlagFile('--nats-nkey-file', path))?.[0];
  if (!seed) throw new Error(`${path} holds no user NKey seed, which starts with "SU"`);
  return nkeyAuthenticator(Buffer.from(seed));
}

// A Secret made with `echo` or from a file ends in a line break that is no part of it.
const chomp = (secret: string): string => secret.replace(/[\r\n]+$/, '');

export function fromUrl({ username, password }: URL): Authenticator {
  const [user, secret] = [unescape(username), unescape(password)];
  return secret ? usernamePasswordAuthenticator(user, secret) : tokenAuthenticator(user);
}

export function authenticator(
  options: BusOptions,
  urls: readonly URL[],
): Authenticator | undefined {
  const { natsCredsFile, natsNkeyFile, natsUser, natsPassword = '', natsToken } = options;
  if (natsPassword && !natsUser) throw new Error('--nats-password needs --nats-user');
  const urlWithUser = urls.find((url) => url.username);
  const given = [
    natsCredsFile && fromCredsFile(natsCredsFile),
    natsNkeyFile && fromNkeyFile(natsNkeyFile),
    natsUser && usernamePasswordAuthenticator(chomp(natsUser), chomp(natsPassword)),
    natsToken && tokenAuthenticator(chomp(natsToken)),
    urlWithUser && fromUrl(urlWithUser),
  ].filter((way) => typeof way === 'function');
  if (given.length > 1) {
    throw new Error(
      'give only one of --nats-creds-file, --nats-nkey-file, --nats-user, --nats-token and a user in --nats-url',
    );
  }
  return given[0];
}

/** Whether a listener could sign in with what is sent. An NKey only signs a number, used once. */
export function isReusable(signIn: Authenticator): boolean {
  const sent = signIn() ?? {};
  if (!('jwt' in sent)) return !('nkey' in sent);
  const claims = Buffer.from(String(sent.jwt).split('.')[1] ?? '', 'base64url').toString();
  return /"bearer_token":\s*true/.test(claims);
}
