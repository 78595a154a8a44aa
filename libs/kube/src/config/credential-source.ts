import { asError } from '@keelson/tasks';
import { askPlugin, type PluginCredentials } from './auth-plugin.ts';
import { type Credentials, credentialsOf } from './credentials.ts';
import type { Connection } from './kubeconfig.ts';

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
    return credentialsOf(this.#connection, this.#fromPlugin ?? {});
  }
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(asError(signal?.reason));
    signal?.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}
