import type { IncomingMessage } from 'node:http';
import { ApiError } from './api-error.ts';
import type { Stored } from './object.ts';
import { ConnectionError } from './transport.ts';

export interface WatchEvent<T = Stored> {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  readonly object: T;
}

type Line = WatchEvent | { type: 'ERROR'; object: { code?: number } };

const NEWLINE = 0x0a;

/** Resolves when the server ends the stream, and rejects if it breaks or goes silent. */
export async function readWatch(
  response: IncomingMessage,
  { subject, maxSilenceMs }: { subject: string; maxSilenceMs: number },
  onEvent: (event: WatchEvent) => void,
): Promise<void> {
  const silence = setTimeout(() => {
    response.destroy(new ConnectionError(`The watch of ${subject} went silent`));
  }, maxSilenceMs);
  // Bytes, not text: a chunk may end inside a character.
  let unfinished: Buffer[] = [];
  try {
    for await (const chunk of response as AsyncIterable<Buffer>) {
      silence.refresh();
      let start = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
        const line = Buffer.concat([...unfinished, chunk.subarray(start, end)]);
        unfinished = [];
        if (line.length > 0) onEvent(parseEvent(line, subject));
      }
      if (start < chunk.length) unfinished.push(chunk.subarray(start));
    }
  } catch (cause) {
    if (cause instanceof ApiError || cause instanceof ConnectionError) throw cause;
    throw new ConnectionError(`The watch of ${subject} broke off`, { cause });
  } finally {
    clearTimeout(silence);
  }
}

function parseEvent(bytes: Buffer, subject: string): WatchEvent {
  let line: Line;
  try {
    line = JSON.parse(bytes.toString()) as Line;
  } catch {
    // The parser's message would quote the object, which may be a Secret.
    throw new ConnectionError(`The watch of ${subject} sent a line that is not JSON`);
  }
  if (line.type !== 'ERROR') return line;
  throw new ApiError({ method: 'GET', subject }, line.object.code ?? 500, line.object);
}
