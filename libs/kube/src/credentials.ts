import { readFile } from 'node:fs/promises';
import type { OutgoingHttpHeaders } from 'node:http';
import { createSecureContext } from 'node:tls';
import { asError } from '@keelson/tasks';
import { askPlugin, type PluginCredentials } from './auth-plugin.ts';
import type { Connection } from './kubeconfig.ts';
import type { UserEntry } from './kubeconfig-entries.ts';

export interface Credentials {
  readonly headers: OutgoingHttpHeaders;
  readonly tls: { readonly ca?: string; readonly cert?: string; readonly key?: string };
}

const MAX_AGE_MS = 60_000;

/** Reads tokens and certificates again every minute, so that they can rotate. */
export class CredentialSource {
  readonly #connection: Connection;
  #fromPlugin?: PluginCredentials;
  #usable?: Credentials;
  #reading?: Promise<Credentials>;
  #readAtMs = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** The signal ends this wait, and not the read, which other requests share. */
  async current(signal: AbortSignal | undefined): Promise<Credentials> {
    if (this.#usable && performance.now() - this.#readAtMs <= MAX_AGE_MS) return this.#usable;
    signal?.throwIfAborted();
    this.#reading ??= this.#renew().finally(() => (this.#reading = undefined));
    return unlessAborted(this.#reading, signal);
  }

  /** Many requests may be refused at once; only the first starts a new read. */
  discard(refused: Credentials): void {
    if (this.#usable !== refused) return;
    this.#usable = undefined;
    this.#fromPlugin = undefined;
  }

  async #renew(): Promise<Credentials> {
    try {
      this.#usable = await this.#read();
    } catch (error) {
      // Files may be caught halfway through a rotation. The old ones serve until they are refused.
      if (!this.#usable) throw error;
    }
    this.#readAtMs = performance.now();
    return this.#usable;
  }

  async #read(): Promise<Credentials> {
    const { cluster, user } = this.#connection;
    const expired = Date.parse(this.#fromPlugin?.expirationTimestamp ?? '') <= Date.now();
    if (user.exec && (!this.#fromPlugin || expired)) {
      this.#fromPlugin = await askPlugin(user.exec, cluster);
    }
    const { token, clientCertificateData: cert, clientKeyData: key } = this.#fromPlugin ?? {};
    const authorization = await authorizationOf(user, token);
    return {
      headers: {
        ...(authorization && { authorization }),
        ...(user.as && { 'impersonate-user': user.as }),
        ...(user['as-groups'] && { 'impersonate-group': user['as-groups'] }),
      },
      tls: checked({
        ca: await pem(cluster['certificate-authority-data'], cluster['certificate-authority']),
        cert: cert ?? (await pem(user['client-certificate-data'], user['client-certificate'])),
        key: key ?? (await pem(user['client-key-data'], user['client-key'])),
      }),
    };
  }
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(asError(signal?.reason));
    signal?.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

async function authorizationOf(
  user: UserEntry,
  pluginToken: string | null | undefined,
): Promise<string | undefined> {
  if (user.tokenFile) return `Bearer ${await readToken(user.tokenFile)}`;
  if (user.token) return `Bearer ${user.token}`;
  if (user.username) {
    return `Basic ${Buffer.from(`${user.username}:${user.password ?? ''}`).toString('base64')}`;
  }
  if (user['auth-provider']) return `Bearer ${idToken(user['auth-provider'].config?.['id-token'])}`;
  return pluginToken ? `Bearer ${pluginToken.trim()}` : undefined;
}

async function readToken(file: string): Promise<string> {
  const token = (await readFile(file, 'utf8')).trim();
  if (!token) throw new Error(`${file} is empty: put a token in it`);
  return token;
}

/** Renewing is left to kubectl: it spends the refresh token, and only kubectl saves the next one. */
function idToken(token = ''): string {
  const claims = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString();
  const expiresSeconds = Number(/"exp"\s*:\s*(\d+)/.exec(claims)?.[1]);
  if (expiresSeconds * 1000 > Date.now()) return token;
  throw new Error(
    "The kubeconfig's OIDC id-token has expired: run any kubectl command to renew it, or use an exec plugin",
  );
}

async function pem(base64?: string, file?: string): Promise<string | undefined> {
  if (base64) return Buffer.from(base64, 'base64').toString();
  return file ? readFile(file, 'utf8') : undefined;
}

function checked(tls: Credentials['tls']): Credentials['tls'] {
  try {
    if (tls.cert ?? tls.key) createSecureContext(tls);
    return tls;
  } catch (cause) {
    throw new Error(
      `The kubeconfig's client certificate and key cannot be used (${asError(cause).message}): give a matching pair in PEM`,
      { cause },
    );
  }
}
