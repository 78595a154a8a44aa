import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { asError } from '@keelson/tasks';
import { ApiError } from './api-error.ts';
import type { Stored } from '../objects/object.ts';
import { ConnectionError } from './transport.ts';

export interface WatchEvent<T = Stored> {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  readonly object: T;
}

type Line = WatchEvent | { type: 'ERROR'; object: { code?: number } };

/** Resolves when the server ends the stream, and rejects if it breaks or goes silent. */
export async function readWatch(
  response: IncomingMessage,
  { subject, maxSilenceMs }: { subject: string; maxSilenceMs: number },
  onEvent: (event: WatchEvent) => void,
): Promise<void> {
  const silence = setTimeout(() => {
    response.destroy(new ConnectionError(`The watch of ${subject} went silent`));
  }, maxSilenceMs);
  let unfinished = '';
  response.setEncoding('utf8').on('data', (chunk: string) => {
    silence.refresh();
    const lines = chunk.split('\n');
    lines[0] = unfinished + (lines[0] ?? '');
    unfinished = lines.pop() ?? '';
    try {
      for (const line of lines) if (line && !response.destroyed) onEvent(parseEvent(line, subject));
    } catch (error) {
      response.destroy(asError(error));
    }
  });
  try {
    await finished(response);
  } catch (cause) {
    if (cause instanceof ApiError || cause instanceof ConnectionError) throw cause;
    throw new ConnectionError(`The watch of ${subject} broke off`, { cause });
  } finally {
    clearTimeout(silence);
  }
}

function parseEvent(text: string, subject: string): WatchEvent {
  let line: Line;
  try {
    line = JSON.parse(text) as Line;
  } catch {
    // The parser's message would quote the object, which may be a Secret.
    throw new ConnectionError(`The watch of ${subject} sent a line that is not JSON`);
  }
  if (line.type !== 'ERROR') return line;
  throw new ApiError({ method: 'GET', subject }, line.object.code ?? 500, line.object);
}
