import type { Session } from '../connection/session.ts';
import type { ResourceRef } from '../wire/state.ts';
import { heartbeatSubject, type ServiceRef, stateSubject } from '../wire/subjects.ts';
import type { BusEvent, HeartbeatEvent, StateEvent } from './events.ts';
import { catchUp, read } from './reader.ts';
import { MAX_AGE_MS } from './stream.ts';

const MISSED_HEARTBEATS = 3;
// A sender cannot keep its state fresh for ever by promising a long interval.
const MAX_INTERVAL_MS = 60_000;

/** When a service that has sent nothing more counts as quiet, on the scale of `performance.now()`. */
function quietAfterMs({ localTimeMs, heartbeat }: HeartbeatEvent): number {
  return localTimeMs + MISSED_HEARTBEATS * Math.min(heartbeat.intervalMs, MAX_INTERVAL_MS);
}

class Latest {
  readonly states = new Map<string, StateEvent>();
  readonly heartbeats = new Map<string, HeartbeatEvent>();
  /** By the subject of their service's heartbeat: how many states there are, and recent deletions. */
  readonly #tallies = new Map<string, { live: number; deletedAt: number[] }>();

  readonly take = (event: BusEvent): void => {
    if (event.type === 'Heartbeat') {
      this.heartbeats.set(event.subject, event);
      const tally = this.#tallyOf(event);
      tally.deletedAt = tally.deletedAt.filter((sequence) => sequence > event.sequence);
    }
    // Even a message that cannot be read has replaced the one before it.
    const previous = this.states.get(event.subject);
    if (previous) this.#tallyOf(senderOf(previous)).live--;
    this.states.delete(event.subject);
    if (event.type !== 'State') return;
    if (event.state.deleted) {
      this.#tallyOf(senderOf(event)).deletedAt.push(event.sequence);
    } else {
      this.states.set(event.subject, event);
      this.#tallyOf(senderOf(event)).live++;
    }
  };

  /** How many of the resources that a heartbeat counts are accounted for. */
  knownAt(heartbeat: HeartbeatEvent): number {
    const { live, deletedAt } = this.#tallyOf(heartbeat);
    return live + deletedAt.filter((sequence) => sequence > heartbeat.sequence).length;
  }

  #tallyOf(service: ServiceRef): { live: number; deletedAt: number[] } {
    const key = heartbeatSubject(service);
    const tally = this.#tallies.get(key) ?? { live: 0, deletedAt: [] };
    this.#tallies.set(key, tally);
    return tally;
  }
}

function senderOf({ resource, state }: StateEvent): ServiceRef {
  return { cluster: resource.cluster, service: state.service };
}

/** The latest state and heartbeats, of the whole fleet or of one service's kind. */
export class Fleet {
  readonly #scope: { readonly kind?: string; readonly service?: string };
  #latest = new Latest();

  constructor(scope: { readonly kind?: string; readonly service?: string } = {}) {
    this.#scope = scope;
  }

  resources(): StateEvent[] {
    return [...this.#latest.states.values()];
  }

  services(): HeartbeatEvent[] {
    return [...this.#latest.heartbeats.values()];
  }

  get(resource: ResourceRef): StateEvent | undefined {
    return this.#latest.states.get(stateSubject(resource));
  }

  /** What a service that is not alive has said is stale, not true. */
  isAlive(service: ServiceRef): boolean {
    const last = this.#latest.heartbeats.get(heartbeatSubject(service));
    return last !== undefined && performance.now() < quietAfterMs(last);
  }

  /** Whether its service is alive and stands by it. Any other state is only what was last said. */
  isCurrent(event: StateEvent): boolean {
    const sender = senderOf(event);
    const { heartbeat } = this.#latest.heartbeats.get(heartbeatSubject(sender)) ?? {};
    if (!heartbeat || !this.isAlive(sender)) return false;
    const disowned = heartbeat.allStale || heartbeat.staleSubjects.includes(event.subject);
    // A reader that runs for long remembers what the stream has forgotten.
    return !disowned && performance.now() - event.localTimeMs < MAX_AGE_MS;
  }

  /** How many of a service's resources NATS has denied or dropped. Absence then proves nothing. */
  missing(service: ServiceRef): number {
    const last = this.#latest.heartbeats.get(heartbeatSubject(service));
    return last ? Math.max(0, last.heartbeat.resources - this.#latest.knownAt(last)) : 0;
  }

  /**
   * Replaces all it holds with what the stream holds, and keeps up until the session ends.
   * `changed` gets no event for that replacement.
   */
  async mirror(session: Session, changed: (event?: BusEvent) => void): Promise<void> {
    // Heartbeats come first, so the state is at least as new as the heartbeat that vouches for it.
    const readers = [heartbeatSubject(this.#scope), stateSubject(this.#scope)].map((filter) =>
      read(session, filter, 'Latest'),
    );
    const latest = new Latest();
    for (const reader of readers) await catchUp(reader, latest.take);
    this.#latest = latest;
    changed();
    await Promise.all(
      readers.map(async (reader) => {
        for await (const event of reader) {
          if (event === 'CaughtUp') continue;
          latest.take(event);
          changed(event);
        }
      }),
    );
  }
}
