import { hostname } from 'node:os';
import type { Session } from '../connection/session.ts';
import { heartbeatCodec } from '../wire/state.ts';
import { heartbeatSubject, type ServiceRef } from '../wire/subjects.ts';
import { publish } from './publisher.ts';

export interface HeartbeatSender extends ServiceRef {
  readonly version: string;
  readonly heartbeatIntervalMs?: number | undefined;
}

const INTERVAL_MS = 10_000;
const WITHHELD_RETRY_MS = 500;
const MAX_STALE_SUBJECTS = 100;

/** One session's heartbeats, and when the next is due. */
export class Heartbeats {
  readonly #session: Session;
  readonly #sender: HeartbeatSender;
  #lastSequence: number | undefined;
  #dueAtMs = 0;

  constructor(session: Session, sender: HeartbeatSender) {
    this.#session = session;
    this.#sender = sender;
  }

  get msUntilDue(): number {
    return this.#dueAtMs - performance.now();
  }

  /** Leaves out the one that is due, and soon has another fall due. */
  withhold(): void {
    this.#dueAtMs = performance.now() + WITHHELD_RETRY_MS;
  }

  /** One that is sent early does not put off the next. */
  async send(resources: number, stale: readonly string[]): Promise<void> {
    const { version, heartbeatIntervalMs: intervalMs = INTERVAL_MS } = this.#sender;
    if (this.msUntilDue <= 0) this.#dueAtMs = performance.now() + intervalMs;
    const allStale = stale.length > MAX_STALE_SUBJECTS;
    const staleSubjects = allStale ? [] : stale;
    this.#lastSequence = await publish(this.#session, this.#sender, {
      subject: heartbeatSubject(this.#sender),
      codec: heartbeatCodec,
      value: { version, instance: hostname(), intervalMs, resources, staleSubjects, allStale },
      after: this.#lastSequence,
    });
  }
}
