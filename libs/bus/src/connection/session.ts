import { setMaxListeners } from 'node:events';
import { connect, type JetStreamManager, type NatsConnection, NatsError } from 'nats';
import { type BusOptions, connectionOptions } from './options.ts';

/** One connection, from its handshake to its loss. Whatever is built on it is rebuilt on the next. */
export interface Session {
  readonly nats: NatsConnection;
  readonly jetStream: JetStreamManager;
  /** Aborts when the connection is lost. */
  readonly signal: AbortSignal;
}

const DIAL_TIMEOUT_MS = 4000;
const PING_INTERVAL_MS = 10_000;
const STREAM_NOT_FOUND = 10_059;

const PLAIN_TEXT_REFUSED =
  'it does not offer TLS, so the password or token was not sent; turn on TLS in NATS, or accept plain text with --nats-allow-plain-text (Helm: nats.allowPlainText)';

const explanations: Record<string, string> = {
  CONNECTION_REFUSED: 'nothing is listening there',
  TIMEOUT: 'it did not answer in time',
  AUTHORIZATION_VIOLATION: 'it refused the credentials',
  SERVER_OPT_NA: 'it does not offer TLS',
  '503': "nothing answers for Keelson's stream: check that JetStream is on, and the API prefix",
};

export function isStreamMissing(error: unknown): boolean {
  return error instanceof NatsError && error.api_error?.err_code === STREAM_NOT_FOUND;
}

/** Puts the client's bare error codes into words. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (isStreamMissing(error)) return 'no service has created the stream yet';
  const known = error instanceof NatsError && !error.api_error && explanations[error.code];
  return known || error.message;
}

/** Tries each server once, in order. The client's own reconnecting drops messages unseen. */
async function dial(options: BusOptions, name: string): Promise<NatsConnection> {
  const common = {
    name,
    reconnect: false,
    // The client's own look-up asks DNS alone, even for "localhost".
    resolve: false,
    // Otherwise each request builds two stack traces, in case it fails.
    noAsyncTraces: true,
    timeout: DIAL_TIMEOUT_MS,
    pingInterval: PING_INTERVAL_MS,
  };
  const failures: string[] = [];
  for (const { guardsSecret, ...server } of connectionOptions(options)) {
    try {
      return await connect({ ...server, ...common });
    } catch (error) {
      const withheld = guardsSecret && error instanceof NatsError && error.code === 'SERVER_OPT_NA';
      failures.push(`at ${server.servers}: ${withheld ? PLAIN_TEXT_REFUSED : explain(error)}`);
    }
  }
  throw new Error(`cannot connect to NATS ${failures.join('; ')}`);
}

export async function openSession(options: BusOptions, name: string): Promise<Session> {
  const nats = await dial(options, name);
  const lost = new AbortController();
  setMaxListeners(0, lost.signal);
  void nats.closed().then(() => lost.abort(new Error('the connection to NATS was lost')));
  const jetStream = await nats.jetstreamManager({
    checkAPI: false,
    ...(options.natsJetstreamApiPrefix && { apiPrefix: options.natsJetstreamApiPrefix }),
  });
  return { nats, jetStream, signal: lost.signal };
}
