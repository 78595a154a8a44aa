import { NatsError } from 'nats';
import type { Session } from '../connection/session.ts';
import type { Codec } from '../wire/codec.ts';
import { seal } from '../wire/envelope.ts';
import type { ServiceRef } from '../wire/subjects.ts';

const WRONG_LAST_SEQUENCE = 10_071;

interface Publication<T> {
  readonly subject: string;
  readonly codec: Codec<T>;
  readonly value: T;
  /** The sequence of the subject's last message, if one is known. */
  readonly after: number | undefined;
}

function actualLastSequence(error: unknown): number | undefined {
  const refusal = error instanceof NatsError ? error.api_error : undefined;
  if (refusal?.err_code !== WRONG_LAST_SEQUENCE) return undefined;
  return Number(/\d+$/.exec(refusal.description)?.[0] ?? 0);
}

/** Whether NATS's permissions forbid this one subject. */
export function isDenied(error: unknown): boolean {
  return error instanceof NatsError && error.permissionContext?.operation === 'publish';
}

/**
 * Stores a message only if it directly follows the last one we know of, and gives its sequence.
 * So a message that was held up, or one from a deposed leader, never replaces a newer one.
 */
export async function publish<T>(
  session: Session,
  sender: ServiceRef,
  publication: Publication<T>,
): Promise<number> {
  session.signal.throwIfAborted();
  const { subject, codec, value, after } = publication;
  const { id, headers, data } = seal(codec, value, sender);
  try {
    const expect = { lastSubjectSequence: after ?? 0 };
    const ack = await session.jetStream
      .jetstream()
      .publish(subject, data, { msgID: id, headers, expect });
    return ack.seq;
  } catch (error) {
    const actual = actualLastSequence(error);
    if (actual === undefined) throw error;
    // The subject has a past that we do not keep, such as a deletion.
    if (after === undefined) return publish(session, sender, { ...publication, after: actual });
    throw new Error(
      'the stream is new or full, or another process announces under the same service and --cluster-name',
      { cause: error },
    );
  }
}
