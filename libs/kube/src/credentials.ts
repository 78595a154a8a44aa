import { readFile } from 'node:fs/promises';
import type { OutgoingHttpHeaders } from 'node:http';
import type { PluginCredentials } from './auth-plugin.ts';
import type { Connection, UserEntry } from './kubeconfig.ts';

export interface Credentials {
  readonly headers: OutgoingHttpHeaders;
  readonly tls: { readonly ca?: string; readonly cert?: string; readonly key?: string };
}

const MAX_AGE_MS = 60_000;

/** Reads tokens and certificates again every minute, so that they can rotate. */
export class CredentialSource {
  readonly #connection: Connection;
  #plugin?: () => Promise<PluginCredentials>;
  #latest?: Promise<Credentials>;
  #readAtMs = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  current(): Promise<Credentials> {
    if (!this.#latest || performance.now() - this.#readAtMs > MAX_AGE_MS) {
      this.#readAtMs = performance.now();
      this.#latest = this.#read().catch((error: unknown) => {
        this.#latest = undefined;
        throw error;
      });
    }
    return this.#latest;
  }

  /** Many requests may be refused at once; only the first starts a new read. */
  discard(refused: Promise<Credentials>): void {
    if (this.#latest !== refused) return;
    this.#latest = undefined;
    this.#plugin = undefined;
  }

  async #read(): Promise<Credentials> {
    const { cluster, user } = this.#connection;
    if (user.exec ?? user['auth-provider']) {
      // Loaded on demand: a pod never needs it.
      this.#plugin ??= (await import('./auth-plugin.ts')).authPlugin(this.#connection);
    }
    const plugin = await this.#plugin?.();
    const authorization = (await authorizationOf(user)) ?? plugin?.authorization;
    return {
      headers: {
        ...(authorization && { authorization }),
        ...(user.as && { 'impersonate-user': user.as }),
        ...(user['as-groups'] && { 'impersonate-group': user['as-groups'] }),
      },
      tls: {
        ca: await pem(cluster['certificate-authority-data'], cluster['certificate-authority']),
        cert:
          plugin?.cert ?? (await pem(user['client-certificate-data'], user['client-certificate'])),
        key: plugin?.key ?? (await pem(user['client-key-data'], user['client-key'])),
      },
    };
  }
}

async function authorizationOf(user: UserEntry): Promise<string | undefined> {
  const token = user.tokenFile ? await readFile(user.tokenFile, 'utf8') : user.token;
  if (token) return `Bearer ${token.trim()}`;
  if (!user.username) return undefined;
  return `Basic ${Buffer.from(`${user.username}:${user.password ?? ''}`).toString('base64')}`;
}

async function pem(base64?: string, file?: string): Promise<string | undefined> {
  if (base64) return Buffer.from(base64, 'base64').toString();
  return file ? readFile(file, 'utf8') : undefined;
}
