import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent, type AgentOptions } from 'node:https';
import got, { CancelError, RequestError } from 'got';

export const MAX_BODY_BYTES = 256 * 1024;

export const ABORTED = 'ERR_ABORTED';

export type Reply =
  | { readonly outcome: 'Answered'; readonly status: number; readonly body: string }
  | { readonly outcome: 'TooLarge' }
  /** Only the code of an error is kept, because the library's errors carry the request's headers. */
  | { readonly outcome: 'Failed'; readonly code: string; readonly connected: boolean };

interface ClientOptions {
  readonly tls: AgentOptions;
  readonly headers?: Readonly<Record<string, string>>;
}

export interface GetOptions {
  readonly signal: AbortSignal;
  readonly connectTimeoutMs?: number | undefined;
}

export type Get = (url: string, options: GetOptions) => Promise<Reply>;

/** Lends a client that follows no redirect and uses no proxy, and closes its connections afterwards. */
export async function withClient<T>(
  { tls, headers }: ClientOptions,
  use: (get: Get) => Promise<T>,
): Promise<T> {
  const agent = {
    http: new HttpAgent({ keepAlive: true }),
    https: new HttpsAgent({ ...tls, keepAlive: true }),
  };
  const get: Get = async (url, { signal, connectTimeoutMs }) => {
    const request = got(url, {
      agent,
      signal,
      headers: { accept: 'application/json', 'user-agent': 'keelson-gitlab-status', ...headers },
      timeout: { connect: connectTimeoutMs },
      retry: { limit: 0 },
      followRedirect: false,
      throwHttpErrors: false,
      decompress: false,
    });
    try {
      const { statusCode, body } = await request.on('downloadProgress', ({ transferred }) => {
        if (transferred > MAX_BODY_BYTES) request.cancel();
      });
      return { outcome: 'Answered', status: statusCode, body };
    } catch (error) {
      if (error instanceof CancelError) return { outcome: 'TooLarge' };
      if (!(error instanceof RequestError)) throw error;
      return {
        outcome: 'Failed',
        code: signal.aborted ? ABORTED : error.code,
        connected: error.timings?.connect !== undefined,
      };
    }
  };
  try {
    return await use(get);
  } finally {
    agent.http.destroy();
    agent.https.destroy();
  }
}
