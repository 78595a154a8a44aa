import type { ConnectionOptions } from 'nats';
import { authenticator, fromUrl, isReusable } from './credentials.ts';
import { isLoopback, tls } from './tls.ts';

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
  readonly natsAllowPlainText?: boolean | undefined;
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

export interface ServerOptions extends ConnectionOptions {
  readonly servers: string;
  /** Nobody asked for TLS: it is required only to keep a password or token secret. */
  readonly guardsSecret: boolean;
}

/**
 * The options for each server. It reads the files anew, so that a rotated credential takes effect,
 * and throws on flags that cannot work.
 */
export function connectionOptions(options: BusOptions): ServerOptions[] {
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
  return urls.map((url) => {
    const host = url.hostname.replace(/^\[|\]$/g, '');
    const mayBePlain = options.natsAllowPlainText === true || isLoopback(host);
    const guardsSecret = !secured && !mayBePlain && signIn !== undefined && isReusable(signIn);
    return {
      servers: `${url.hostname}:${url.port || 4222}`,
      guardsSecret,
      ...(signIn && { authenticator: url.username ? fromUrl(url) : signIn }),
      // Left to itself, the client checks the certificate of a bare IP address against "localhost".
      ...((secured ?? guardsSecret) && { tls: { ...secured, host } }),
      ...(options.natsInboxPrefix && { inboxPrefix: options.natsInboxPrefix }),
    };
  });
}
