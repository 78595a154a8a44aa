import { DiscardPolicy, nanos, NatsError, StorageType, type StreamInfo } from 'nats';
import type { BusLog } from '../connection/link.ts';
import { explain, isStreamMissing, type Session } from '../connection/session.ts';

export const STREAM = 'KEELSON';
export const MAX_AGE_MS = 24 * 60 * 60 * 1000;

/** NATS reserves a stream's limit on its disk, so a server with less room gets the next. */
const SIZE_LIMITS = [1024, 256, 64].map((mebibytes) => mebibytes * 1024 * 1024);
const INSUFFICIENT_STORAGE = 10_047;

const streamConfig = {
  name: STREAM,
  description: "The state and heartbeats of Keelson's services",
  subjects: ['keelson.v1.*.state.>', 'keelson.v1.*.service.*'],
  storage: StorageType.File,
  max_msgs_per_subject: 20,
  max_age: nanos(MAX_AGE_MS),
  max_msg_size: 256 * 1024,
  // Refusing new messages instead would silence every cluster for up to a day after a flood.
  discard: DiscardPolicy.Old,
  // Each of these would let one cluster erase or forge what another has said.
  deny_delete: true,
  deny_purge: true,
  allow_direct: false,
  allow_rollup_hdrs: false,
};

/** Creates the stream if it is missing. One that exists is used as it is, once it has a size limit. */
export async function ensureStream({ jetStream }: Session, log: BusLog): Promise<void> {
  const { streams } = jetStream;
  let existing: StreamInfo;
  try {
    existing = await streams.info(STREAM);
  } catch (error) {
    if (!isStreamMissing(error)) throw error;
    const create = (limit: number): Promise<StreamInfo> =>
      streams.add({ ...streamConfig, max_bytes: limit });
    return withLargestLimit(create).catch((cause: unknown) => {
      throw new Error(`the stream ${STREAM} is missing and cannot be created: ${explain(cause)}`, {
        cause,
      });
    });
  }
  if (existing.config.max_bytes > 0) return;

  // A limit below what it holds would delete messages.
  const least = Math.ceil(existing.state.bytes * 1.25);
  await withLargestLimit((limit) =>
    streams.update(STREAM, { max_bytes: Math.max(limit, least) }),
  ).catch((error: unknown) => {
    log.warn(
      { cause: explain(error) },
      `The stream ${STREAM} has no size limit, and this service cannot set one; set its max_bytes`,
    );
  });
}

async function withLargestLimit(configure: (limit: number) => Promise<StreamInfo>): Promise<void> {
  for (const limit of SIZE_LIMITS) {
    try {
      await configure(limit);
      return;
    } catch (error) {
      const tooLarge =
        error instanceof NatsError && error.api_error?.err_code === INSUFFICIENT_STORAGE;
      if (!tooLarge || limit === SIZE_LIMITS.at(-1)) throw error;
    }
  }
}
