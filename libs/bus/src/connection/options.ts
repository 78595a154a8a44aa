import { readFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import {
  type Authenticator,
  type ConnectionOptions,
  credsAuthenticator,
  nkeyAuthenticator,
  tokenAuthenticator,
  usernamePasswordAuthenticator,
} from 'nats';

/** How to reach NATS. Each field is the flag of the same name. */
export interface BusOptions {
  readonly natsUrl?: string | undefined;
  readonly clusterName?: string | undefined;
  readonly natsCredsFile?: string | undefined;
  readonly natsNkeyFile?: string | undefined;
  readonly natsUser?: string | undefined;
  readonly natsPassword?: string | undefined;
  readonly natsToken?: string | undefined;
  readonly natsTlsCaFile?: string | undefined;
  readonly natsTlsCertFile?: string | undefined;
  readonly natsTlsKeyFile?: string | undefined;
  readonly natsInboxPrefix?: string | undefined;
  readonly natsJetstreamApiPrefix?: string | undefined;
}

export function clusterNameOf({ clusterName }: BusOptions): string {
  if (!clusterName) {
    throw new Error('--cluster-name is required with --nats-url: it says who is speaking');
  }
  if (!/^[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?$/.test(clusterName)) {
    throw new Error(
      `--cluster-name ${JSON.stringify(clusterName)} is not a Kubernetes name: use lower-case letters, digits, "-" and "."`,
    );
  }
  return clusterName;
}

// An error never quotes the URL, which may hold a password.
function serverUrls({ natsUrl = '' }: BusOptions): URL[] {
  const entries = natsUrl.split(/[\s,]+/).filter(Boolean);
  if (entries.length === 0) {
    throw new Error('no NATS server is named: give --nats-url or set KEELSON_NATS_URL');
  }
  // `a,b@c` is two servers, or one with the token `a,b`. A wrong guess would dial and log a secret.
  if (entries.slice(1).some((entry) => entry.includes('@') && !/^\w+:\/\//.test(entry))) {
    throw new Error(
      '--nats-url seems to have a comma or a space in a password or token: percent-encode it, or set KEELSON_NATS_PASSWORD or KEELSON_NATS_TOKEN. In a list, start each server that has credentials with nats:// or tls://',
    );
  }
  return entries.map((entry, index) => {
    const url = URL.parse(entry.includes('://') ? entry : `nats://${entry}`);
    // Such a character ends the host early, and errors would quote the secret's start as the host.
    if (/[/?#].*@/.test(entry.replace('://', ''))) {
      throw new Error(
        `entry ${index + 1} of --nats-url has "/", "?" or "#" in its password or token: percent-encode it, or set KEELSON_NATS_PASSWORD or KEELSON_NATS_TOKEN`,
      );
    }
    if (url?.hostname && ['nats:', 'tls:'].includes(url.protocol)) return url;
    throw new Error(
      `entry ${index + 1} of --nats-url is not a NATS address: write nats://host:4222 or tls://host:4222`,
    );
  });
}

function read(flag: string, path: string): string {
  try {
    return readFileSync(path, 'utf8')
      .replace(/^\uFEFF/, '')
      .replaceAll('\r', '');
  } catch (error) {
    throw new Error(`cannot read ${flag}: ${(error as Error).message}`, { cause: error });
  }
}

function fromCredsFile(path: string): Authenticator {
  const text = `${read('--nats-creds-file', path)}\n`;
  if (!text.includes('BEGIN NATS USER JWT') || !text.includes('BEGIN USER NKEY SEED')) {
    throw new Error(`${path} is not a NATS credentials file: it needs a user JWT and an NKey seed`);
  }
  return credsAuthenticator(Buffer.from(text));
}

function fromNkeyFile(path: string): Authenticator {
  const seed = /\bSU[A-Z2-7]{56}\b/.exec(read('--nats-nkey-file', path))?.[0];
  if (!seed) throw new Error(`${path} holds no user NKey seed, which starts with "SU"`);
  return nkeyAuthenticator(Buffer.from(seed));
}

// A Secret made with `echo` or from a file ends in a line break that is no part of it.
const chomp = (secret: string): string => secret.replace(/[\r\n]+$/, '');

function fromUrl({ username, password }: URL): Authenticator {
  const [user, secret] = [unescape(username), unescape(password)];
  return secret ? usernamePasswordAuthenticator(user, secret) : tokenAuthenticator(user);
}

function authenticator(options: BusOptions, urls: readonly URL[]): Authenticator | undefined {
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

function readPem(flag: string, path: string): string {
  const text = read(flag, path);
  if (text.includes('-----BEGIN ')) return text;
  throw new Error(`${flag} ${path} is not PEM text: it needs a "-----BEGIN" line, in UTF-8`);
}

function tls(options: BusOptions, urls: readonly URL[]): ConnectionOptions['tls'] {
  const { natsTlsCaFile: ca, natsTlsCertFile: cert, natsTlsKeyFile: key } = options;
  if (Boolean(cert) !== Boolean(key)) {
    throw new Error('--nats-tls-cert-file and --nats-tls-key-file go together');
  }
  if (!ca && !cert && !urls.some((url) => url.protocol === 'tls:')) return undefined;
  return {
    ...(ca && { ca: readPem('--nats-tls-ca-file', ca) }),
    ...(cert && { cert: readPem('--nats-tls-cert-file', cert) }),
    ...(key && { key: readPem('--nats-tls-key-file', key) }),
  };
}

/**
 * The options for each server. It reads the files anew, so that a rotated credential takes effect,
 * and throws on flags that cannot work.
 */
export function connectionOptions(
  options: BusOptions,
): (ConnectionOptions & { servers: string })[] {
  const urls = serverUrls(options);
  for (const [flag, prefix] of [
    ['--nats-inbox-prefix', options.natsInboxPrefix],
    ['--nats-jetstream-api-prefix', options.natsJetstreamApiPrefix],
  ] as const) {
    if (prefix && !/^[^\s.*>]+(\.[^\s.*>]+)*$/.test(prefix)) {
      throw new Error(
        `${flag} must be a NATS subject with no wildcard, space or dot at either end`,
      );
    }
  }
  const [signIn, secured] = [authenticator(options, urls), tls(options, urls)];
  return urls.map((url) => ({
    servers: `${url.hostname}:${url.port || 4222}`,
    ...(signIn && { authenticator: url.username ? fromUrl(url) : signIn }),
    // Left to itself, the client checks the certificate of a bare IP address against "localhost".
    ...(secured && { tls: { ...secured, host: url.hostname.replace(/^\[|\]$/g, '') } }),
    ...(options.natsInboxPrefix && { inboxPrefix: options.natsInboxPrefix }),
  }));
}
