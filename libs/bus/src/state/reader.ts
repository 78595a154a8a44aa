import { randomUUID } from 'node:crypto';
import { AckPolicy, type ConsumerConfig, DeliverPolicy, millis, nanos } from 'nats';
import type { Session } from '../connection/session.ts';
import { type BusEvent, decodeEvent } from './events.ts';
import { STREAM } from './stream.ts';

/** `Latest` is the last message of each subject. */
export type Start = 'Latest' | { readonly sequence: number } | { readonly time: Date };

export type Reader = AsyncGenerator<BusEvent | 'CaughtUp', void>;

const BATCH = { max_messages: 256, expires: 5000 };

function deliverFrom(start: Start): Partial<ConsumerConfig> {
  if (start === 'Latest') return { deliver_policy: DeliverPolicy.LastPerSubject };
  return 'sequence' in start
    ? { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: start.sequence }
    : { deliver_policy: DeliverPolicy.StartTime, opt_start_time: start.time.toISOString() };
}

/** Ends where the next message might have been lost. `NothingPending` may come more than once. */
async function* consume(
  { jetStream, signal }: Session,
  filter: string,
  start: Start,
): AsyncGenerator<BusEvent | 'NothingPending', void> {
  const created = await jetStream.consumers.add(STREAM, {
    name: randomUUID(),
    ...deliverFrom(start),
    filter_subject: filter,
    ack_policy: AckPolicy.None,
    mem_storage: true,
    num_replicas: 1,
    inactive_threshold: nanos(30_000),
  });
  const clockOffsetMs = performance.now() - Date.parse(created.created);
  const consumer = jetStream.jetstream().consumers.getPullConsumerFor(created);
  if (created.num_pending === 0) yield 'NothingPending';

  for (let received = 0; ;) {
    signal.throwIfAborted();
    const receivedBefore = received;
    const batch = await consumer.fetch({ ...BATCH });
    const stop = (): void => batch.stop();
    signal.addEventListener('abort', stop);
    try {
      for await (const message of batch) {
        const { subject, seq: sequence, info } = message;
        if (info.deliverySequence !== ++received) return;
        const timeMs = millis(info.timestampNanos);
        const times = { time: new Date(timeMs), localTimeMs: timeMs + clockOffsetMs };
        yield decodeEvent({ subject, sequence, ...times }, message);
        if (info.pending === 0) yield 'NothingPending';
        // Between accounts, the server takes an empty message for the end of the answer.
        if (message.data.length === 0 && !message.headers) return;
      }
    } finally {
      signal.removeEventListener('abort', stop);
      stop();
    }
    signal.throwIfAborted();
    if (received === receivedBefore) {
      // Silence is also what a deleted consumer sounds like.
      const info = await consumer.info();
      if (info.delivered.consumer_seq !== received) return;
      if (info.num_pending === 0) yield 'NothingPending';
    }
  }
}

/**
 * Reads the stream in order, skips nothing, and says once when it has caught up. It ends with its
 * session: the client's ordered consumer would resume by sequence in a stream that has been wiped.
 */
export async function* read(session: Session, filter: string, start: Start): Reader {
  let caughtUp = false;
  for (let next = start; ;) {
    const from = next;
    for await (const event of consume(session, filter, next)) {
      if (event !== 'NothingPending') {
        next = { sequence: event.sequence + 1 };
        yield event;
      } else if (!caughtUp) {
        caughtUp = true;
        yield 'CaughtUp';
      }
    }
    if (next === from) throw new Error('messages are lost on their way from the server');
  }
}

/** Hands over the messages up to the point where the reader has caught up, and leaves it open. */
export async function catchUp(reader: Reader, take: (event: BusEvent) => void): Promise<void> {
  for (;;) {
    const { value } = await reader.next();
    if (!value || value === 'CaughtUp') return;
    take(value);
  }
}
