import type { BusLog } from '../connection/link.ts';

const MAX_RETRIED_AT_ONCE = 64;

/** What a denial leaves wrong in the stream: an outdated message, or none for a live resource. */
type Effect = 'Stale' | 'Missing';

/** The state subjects that NATS does not permit. They are tried again, as permissions can be reloaded. */
export class Denials {
  readonly #log: BusLog;
  /** In the order of their last attempt. */
  readonly #effects = new Map<string, Effect>();
  #countWhenLogged = 0;
  /** Readers have yet to hear that a subject has turned stale, or is stale no longer. */
  hasNews = false;

  constructor(log: BusLog) {
    this.#log = log;
  }

  /** Notes how an attempt ended. Without an effect, the stream is right about the subject. */
  record(subject: string, effect?: Effect): void {
    this.hasNews ||= (this.#effects.get(subject) === 'Stale') !== (effect === 'Stale');
    this.#effects.delete(subject);
    if (effect) this.#effects.set(subject, effect);
  }

  subjects(effect?: Effect): string[] {
    return [...this.#effects.keys()].filter(
      (subject) => !effect || this.#effects.get(subject) === effect,
    );
  }

  /** Those that have waited longest. It logs when there are more than before. */
  dueRetries(): string[] {
    const subjects = this.subjects();
    if (subjects.length > this.#countWhenLogged) {
      this.#log.warn(
        { count: subjects.length, example: subjects[0] },
        'NATS does not permit some state subjects; allow them, or those resources stay unannounced',
      );
    }
    this.#countWhenLogged = subjects.length;
    return subjects.slice(0, MAX_RETRIED_AT_ONCE);
  }
}
