import { randomUUID } from 'node:crypto';
import { AckPolicy, type ConsumerConfig, DeliverPolicy, millis, nanos } from 'nats';
import { type BusEvent, decodeEvent } from './events.ts';
import type { Session } from './session.ts';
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

/**
 * Reads the stream in order, and says once when it has caught up. It throws rather than skip a
 * message. The client's ordered consumer would resume by sequence in a stream that has been wiped.
 */
export async function* read(session: Session, filter: string | undefined, start: Start): Reader {
  const { jetStream, signal } = session;
  const created = await jetStream.consumers.add(STREAM, {
    name: randomUUID(),
    ...deliverFrom(start),
    ...(filter && { filter_subject: filter }),
    ack_policy: AckPolicy.None,
    mem_storage: true,
    num_replicas: 1,
    inactive_threshold: nanos(30_000),
  });
  const clockOffsetMs = performance.now() - Date.parse(created.created);
  const consumer = jetStream.jetstream().consumers.getPullConsumerFor(created);
  let received = 0;
  let caughtUp = false;
  let pending = created.num_pending;

  for (;;) {
    if (pending === 0 && !caughtUp) {
      caughtUp = true;
      yield 'CaughtUp';
    }
    signal.throwIfAborted();
    const receivedBefore = received;
    const batch = await consumer.fetch(BATCH);
    const stop = (): void => batch.stop();
    signal.addEventListener('abort', stop);
    try {
      for await (const message of batch) {
        const { deliverySequence, timestampNanos } = message.info;
        if (deliverySequence !== ++received) throw new Error('a message was lost on its way');
        const timeMs = millis(timestampNanos);
        const { subject, seq: sequence } = message;
        yield decodeEvent(
          { subject, sequence, time: new Date(timeMs), localTimeMs: timeMs + clockOffsetMs },
          message,
        );
        if (message.info.pending === 0 && !caughtUp) {
          caughtUp = true;
          yield 'CaughtUp';
        }
      }
    } finally {
      signal.removeEventListener('abort', stop);
      stop();
    }
    signal.throwIfAborted();
    if (received === receivedBefore) {
      // Silence is also what a deleted consumer sounds like.
      const info = await consumer.info();
      if (info.delivered.consumer_seq !== received)
        throw new Error('a message was lost on its way');
      pending = info.num_pending;
    }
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
