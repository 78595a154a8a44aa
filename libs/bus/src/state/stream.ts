import { nanos, StorageType } from 'nats';
import { explain, isStreamMissing, type Session } from '../connection/session.ts';

export const STREAM = 'KEELSON';

const streamConfig = {
  name: STREAM,
  description: "The state and heartbeats of Keelson's services",
  subjects: ['keelson.v1.*.state.>', 'keelson.v1.*.service.*'],
  storage: StorageType.File,
  max_msgs_per_subject: 20,
  max_age: nanos(24 * 60 * 60 * 1000),
  max_msg_size: 256 * 1024,
  // Each of these would let one cluster erase or forge what another has said.
  deny_delete: true,
  deny_purge: true,
  allow_direct: false,
  allow_rollup_hdrs: false,
};

/** Creates the stream if it is missing. One that exists is used as it is. */
export async function ensureStream({ jetStream }: Session): Promise<void> {
  try {
    await jetStream.streams.info(STREAM);
  } catch (error) {
    if (!isStreamMissing(error)) throw error;
    await jetStream.streams.add(streamConfig).catch((cause: unknown) => {
      throw new Error(`the stream ${STREAM} is missing and cannot be created: ${explain(cause)}`, {
        cause,
      });
    });
  }
}
