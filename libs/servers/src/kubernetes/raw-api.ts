import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';

export class ApiFailure extends Error {
  readonly status: number;
  readonly body: string;

  constructor(requestLine: string, status: number, body: string) {
    super(`${requestLine} was answered with ${status}: ${body.slice(0, 2000)}`);
    this.status = status;
    this.body = body;
  }
}

export interface WatchEvent<T> {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  readonly object: T;
}

export interface RawApiOptions {
  readonly server: string;
  readonly ca: string;
  readonly token: string;
  /** The Accept header. Default: anything, which gives whole objects in JSON. */
  readonly accept?: string | undefined;
}

const longestSilenceMs = 120_000;

/** A bare keep-alive client: paths in, JSON out, no retries. It shares no code with the product. */
export class RawApi {
  readonly #server: string;
  readonly #headers: Record<string, string>;
  readonly #agent: Agent;

  constructor({ server, ca, token, accept = '*/*' }: RawApiOptions) {
    this.#server = server;
    this.#headers = { accept, authorization: `Bearer ${token}` };
    this.#agent = new Agent({ keepAlive: true, ca });
  }

  get<T = unknown>(path: string): Promise<T> {
    return this.#call('GET', path);
  }

  post<T = unknown>(path: string, body: unknown): Promise<T> {
    return this.#call('POST', path, body);
  }

  put<T = unknown>(path: string, body: unknown): Promise<T> {
    return this.#call('PUT', path, body);
  }

  patch<T = unknown>(
    path: string,
    body: unknown,
    contentType = 'application/merge-patch+json',
  ): Promise<T> {
    return this.#call('PATCH', path, body, contentType);
  }

  delete<T = unknown>(path: string, options?: object): Promise<T> {
    return this.#call('DELETE', path, options);
  }

  /**
   * Watches a collection, starting with the objects that exist, and resolves once the server has
   * accepted. It never reconnects: `onEnd` hears of any end but a call of the returned function.
   */
  async watch<T>(
    path: string,
    onEvent: (event: WatchEvent<T>) => void,
    onEnd?: () => void,
  ): Promise<() => void> {
    const { pathname, searchParams: query } = new URL(path, this.#server);
    query.set('watch', 'true');
    if (!query.has('resourceVersion')) query.set('resourceVersion', '0');
    const response = await this.#send('GET', `${pathname}?${query.toString()}`);
    response.setTimeout(0);
    let stopped = false;
    response.once('close', () => {
      if (!stopped) onEnd?.();
    });
    // What follows the last newline is no event yet, and never will be if the connection drops.
    let partial = '';
    response.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = chunk.split('\n');
      lines[0] = partial + (lines[0] ?? '');
      partial = lines.pop() ?? '';
      for (const line of lines) onEvent(JSON.parse(line) as WatchEvent<T>);
    });
    return () => {
      stopped = true;
      response.destroy();
    };
  }

  /** Drops every connection. The client can still be used afterwards. */
  close(): void {
    this.#agent.destroy();
  }

  async #call<T>(method: string, path: string, body?: unknown, contentType?: string): Promise<T> {
    const response = await this.#send(method, path, body, contentType);
    const answer = await text(response);
    return (response.headers['content-type']?.includes('json') ? JSON.parse(answer) : answer) as T;
  }

  async #send(
    method: string,
    path: string,
    body?: unknown,
    contentType = 'application/json',
  ): Promise<IncomingMessage> {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const outgoing = request(this.#server + path, {
      method,
      agent: this.#agent,
      timeout: longestSilenceMs,
      headers: {
        ...this.#headers,
        'content-type': contentType,
        // Without it, Node sends the body of a DELETE unframed.
        'content-length': Buffer.byteLength(payload),
      },
    });
    outgoing.on('timeout', () => outgoing.destroy(new Error(`${method} ${path} got no answer.`)));
    // An error after the headers also ends the response, and is reported there.
    outgoing.on('error', () => undefined);
    outgoing.end(payload);
    const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
    const status = response.statusCode ?? 0;
    if (status >= 300) throw new ApiFailure(`${method} ${path}`, status, await text(response));
    return response;
  }
}
