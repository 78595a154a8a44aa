import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Agent, type Server, createServer, request as httpsRequest } from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { loopback } from '../free-port.ts';
import { isWrite, parseRequest } from '../kubernetes/api-request.ts';
import type { KeyPair } from '../kubernetes/authority.ts';
import { type Answer, type Match, type ProxiedRequest, matches } from './exchange.ts';
import { type Fault, around } from './faults.ts';
import { Watches } from './watches.ts';

interface Upstream {
  readonly url: string;
  readonly ca: string;
}

export interface Rule {
  /** How many requests have met the fault. */
  readonly hits: number;
  remove(): void;
}

const passOn = around({});

function parseBody(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return body.length > 0 ? body.toString() : undefined;
  }
}

/**
 * Stands between a client and a real API server, records each request and injects faults.
 * Bearer tokens pass through, so RBAC applies as usual. Client certificates cannot.
 */
export class FaultProxy {
  /** Every request so far, in order of arrival. */
  readonly requests: ProxiedRequest[] = [];
  readonly watches = new Watches();
  readonly #upstream: Upstream;
  readonly #agent: Agent;
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();
  readonly #rules = new Set<{ fault: Fault; match: Match; times: number; hits: number }>();
  #connections = 0;
  #partitioned = false;

  static async start(upstream: Upstream, serving: KeyPair): Promise<FaultProxy> {
    const proxy = new FaultProxy(upstream, serving);
    await once(proxy.#server.listen(0, loopback), 'listening');
    return proxy;
  }

  private constructor(upstream: Upstream, serving: KeyPair) {
    this.#upstream = upstream;
    this.#agent = new Agent({ keepAlive: true, ca: upstream.ca });
    this.#server = createServer({ ...serving, keepAliveTimeout: 0 }, (incoming, response) => {
      // An API server that is down looks the same through the proxy: the connection drops.
      this.#handle(incoming, response).catch(() => response.destroy());
    });
    this.#server.on('connection', (socket: Socket) => {
      this.#connections++;
      this.#sockets.add(socket);
      socket.once('close', () => this.#sockets.delete(socket));
      if (this.#partitioned) socket.destroy();
    });
  }

  get url(): string {
    return `https://${loopback}:${(this.#server.address() as AddressInfo).port}`;
  }

  /** The requests that ask for a change, whatever came of them. */
  get writes(): ProxiedRequest[] {
    return this.requests.filter(isWrite);
  }

  /** How many connections clients have opened so far. */
  get connections(): number {
    return this.#connections;
  }

  /** The next `times` requests that match meet the fault. The oldest matching rule wins. */
  inject(fault: Fault, match: Match = {}, times = 1): Rule {
    const rule = { fault, match, times, hits: 0, remove: () => void this.#rules.delete(rule) };
    this.#rules.add(rule);
    return rule;
  }

  /** Drops every connection, and every new one until the returned function is called. */
  partition(): () => void {
    this.#partitioned = true;
    this.watches.disconnect();
    for (const socket of this.#sockets) socket.destroy();
    return () => (this.#partitioned = false);
  }

  close(): void {
    this.partition();
    this.#server.close();
    this.#agent.destroy();
  }

  async #handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const content = await buffer(incoming);
    const target = parseRequest(incoming.method ?? 'GET', incoming.url ?? '/');
    const body = parseBody(content);
    // A create carries the name in its body.
    const created = (body as { metadata?: { name?: string } } | undefined)?.metadata?.name;
    const request: ProxiedRequest = { ...target, name: target.name || (created ?? ''), body };
    this.requests.push(request);

    const rule = [...this.#rules].find(
      ({ match, times, hits }) => hits < times && matches(match, request),
    );
    if (rule) rule.hits++;
    const forward = (): Promise<Answer> => this.#forward(request, incoming, content, response);
    await (rule?.fault ?? passOn)({ request, response, forward });
  }

  async #forward(
    request: ProxiedRequest,
    { method, headers }: IncomingMessage,
    content: Buffer,
    response: ServerResponse,
  ): Promise<Answer> {
    const { host, connection, ...passed } = headers;
    const options = { method, headers: passed, agent: this.#agent };
    const outgoing = httpsRequest(this.#upstream.url + request.uri, options);
    // An error after the headers also ends the response, and is handled there.
    outgoing.on('error', () => undefined).end(content);
    const [upstream] = (await once(outgoing, 'response')) as [IncomingMessage];

    const status = upstream.statusCode ?? 502;
    const writeHead = (): ServerResponse => {
      request.status = status;
      return response.writeHead(status, upstream.headers);
    };
    if (request.verb !== 'watch' || status !== 200) {
      const body = await buffer(upstream);
      return { status, relay: () => writeHead().end(body) };
    }

    if (response.destroyed) upstream.destroy();
    response.once('close', () => upstream.destroy());
    const relay = (): void => {
      writeHead().flushHeaders();
      this.watches.relay(request, upstream, response);
    };
    return { status, relay };
  }
}
