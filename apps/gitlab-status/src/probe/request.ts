import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { BackendCheck } from '@keelson/api-gitlab';
import { readAnswer, unknownChecks } from './answer.ts';

export interface ProbeResult {
  readonly checks: readonly BackendCheck[];
  /** `Silent`: a pod took the request and did not finish its answer in time. */
  readonly outcome: 'Answered' | 'Silent' | 'Unreachable';
}

interface ProbeOptions {
  /** For all the pods together. */
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

const MAX_BODY_BYTES = 256 * 1024;
/** A pod stays Ready for a while after its node has died, and must not use up the others' time. */
const CONNECT_TIMEOUT_MS = 2000;

/** Asks the first pod that can be reached. Follows no redirect, and throws only when aborted. */
export async function probe(urls: readonly string[], options: ProbeOptions): Promise<ProbeResult> {
  const deadline = new AbortController();
  const abort = (): void => deadline.abort();
  const timer = setTimeout(abort, options.timeoutMs);
  options.signal.addEventListener('abort', abort);
  try {
    for (const url of urls) {
      options.signal.throwIfAborted();
      const connectTimeoutMs = url === urls.at(-1) ? options.timeoutMs : CONNECT_TIMEOUT_MS;
      const result = await ask(url, connectTimeoutMs, deadline.signal);
      options.signal.throwIfAborted();
      if (result) return result;
      if (deadline.signal.aborted) break;
    }
    const message =
      'no webservice pod can be reached; check that no NetworkPolicy blocks gitlab-status';
    return { outcome: 'Unreachable', checks: unknownChecks(message) };
  } finally {
    clearTimeout(timer);
    options.signal.removeEventListener('abort', abort);
  }
}

async function ask(
  url: string,
  connectTimeoutMs: number,
  deadline: AbortSignal,
): Promise<ProbeResult | undefined> {
  const request = (url.startsWith('https:') ? https : http).get(url, {
    signal: deadline,
    agent: false,
    headers: { accept: 'application/json', 'user-agent': 'keelson-gitlab-status' },
    // As for the kubelet: no certificate names a pod's IP, and nothing secret is sent.
    rejectUnauthorized: false,
  });
  const connection = { made: false };
  request.on('socket', (socket) => socket.once('connect', () => (connection.made = true)));
  const timer = setTimeout(() => {
    if (!connection.made) request.destroy(new Error('no connection'));
  }, connectTimeoutMs);
  // An error after the headers also ends the body, and is handled there.
  request.on('error', () => undefined);
  try {
    const [response] = (await once(request, 'response')) as [http.IncomingMessage];
    const body = await readCapped(response);
    const checks =
      body === undefined
        ? unknownChecks(`the readiness endpoint sends more than ${MAX_BODY_BYTES / 1024} KiB`)
        : readAnswer(response.statusCode ?? 0, body);
    return { outcome: 'Answered', checks };
  } catch {
    if (!connection.made || !deadline.aborted) return undefined;
    const message =
      'the readiness endpoint does not answer in time; see the log of the webservice pods';
    return { outcome: 'Silent', checks: unknownChecks(message) };
  } finally {
    clearTimeout(timer);
    request.destroy();
  }
}

async function readCapped(response: AsyncIterable<Buffer>): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
