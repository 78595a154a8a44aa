import { EventEmitter, once } from 'node:events';
import { type Backoff, backoffMs, untilAborted, within } from '@keelson/tasks';
import { type BusOptions, connectionOptions } from './options.ts';
import { pause } from './pause.ts';
import { explain, openSession, type Session } from './session.ts';

/** The part of a pino logger that the bus uses. */
export type BusLog = Record<
  'info' | 'warn',
  (fields: { cause?: string; [field: string]: unknown }, message: string) => void
>;

/** Work that lasts as long as a session, whose signal also aborts when the work should stop. */
type Activity = (session: Session) => Promise<void>;

const RETRY: Backoff = { firstMs: 600, maxMs: 6000, jitter: 1 / 3 };

/** Keeps a connection to NATS, and starts each activity afresh after any fault. It never gives up. */
export class Link {
  readonly #options: BusOptions;
  readonly #name: string;
  readonly log: BusLog;
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #closing = new AbortController();
  readonly #running: Promise<void>;
  #session: Session | undefined;
  #mustConnect = false;

  /** Settles when the first attempt to connect has ended, with its error if it failed. */
  readonly firstAttempt: Promise<Error | undefined>;

  /** Throws on options that can never work. */
  constructor(options: BusOptions, name: string, log: BusLog) {
    connectionOptions(options);
    this.#options = options;
    this.#name = name;
    this.log = log;
    this.firstAttempt = once(this.#events, 'attempt').then(([error]) => error as Error | undefined);
    this.#running = this.#stayConnected();
  }

  get session(): Session | undefined {
    return this.#session?.signal.aborted ? undefined : this.#session;
  }

  /** Aborts when the link is closed. */
  get signal(): AbortSignal {
    return this.#closing.signal;
  }

  /** Runs an activity whenever there is a connection, until the signal aborts. Never rejects. */
  keep(name: string, activity: Activity, until?: AbortSignal): Promise<void> {
    return within([this.signal, until], async (stop) => {
      let failures = 0;
      let reported: string | undefined;
      while (!stop.aborted) {
        const { session } = this;
        if (!session) {
          await once(this.#events, 'attempt', { signal: stop }).catch(() => undefined);
          continue;
        }
        const startedAt = performance.now();
        await within([stop, session.signal], async (signal) => {
          try {
            await activity({ ...session, signal });
          } catch (error) {
            if (signal.aborted) return;
            if (performance.now() - startedAt > 60_000) [failures, reported] = [0, undefined];
            const cause = explain(error);
            if (cause !== reported) this.log.warn({ cause }, `Cannot ${name}; trying again`);
            reported = cause;
            await pause(backoffMs(RETRY, ++failures), signal);
          }
        });
      }
    });
  }

  /** For a command, which should fail now rather than wait for a server that is not there. */
  async connectedOrClosed(): Promise<void> {
    this.#mustConnect = true;
    const error = await this.firstAttempt;
    this.#mustConnect = false;
    if (error) throw error;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#running;
  }

  async #stayConnected(): Promise<void> {
    let failures = 0;
    let reported: string | undefined;
    while (!this.signal.aborted) {
      try {
        const session = await openSession(this.#options, this.#name);
        [failures, reported] = [0, undefined];
        await this.#hold(session);
      } catch (error) {
        const cause = explain(error);
        this.#events.emit('attempt', error);
        if (this.#mustConnect) this.#closing.abort();
        else if (cause !== reported) this.log.warn({ cause }, 'NATS is unavailable; trying again');
        reported = cause;
      }
      await pause(backoffMs(RETRY, ++failures), this.signal);
    }
  }

  async #hold(session: Session): Promise<void> {
    this.#session = session;
    this.log.info({ server: session.nats.getServer() }, 'Connected to NATS');
    this.#events.emit('attempt');
    await within([this.signal, session.signal], untilAborted);
    if (!this.signal.aborted) this.log.warn({}, 'Lost the connection to NATS');
    await session.nats.close();
  }
}
