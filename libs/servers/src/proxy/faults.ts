import { STATUS_CODES } from 'node:http';
import { type Exchange, type ProxiedRequest, expiredEvent, failureStatus } from './exchange.ts';

/** What the proxy does with a request, in place of passing it on. */
export type Fault = (exchange: Exchange) => void | Promise<void>;

const reasons: Partial<Record<number, string>> = { 410: 'Expired', 500: 'InternalError' };

/** Answers with a Status, and the API server never sees the request. */
export function refuse(
  code: number,
  { retryAfterSeconds }: { retryAfterSeconds?: number } = {},
): Fault {
  const reason = reasons[code] ?? STATUS_CODES[code]?.replaceAll(' ', '') ?? '';
  return ({ request, response }) => {
    request.status = code;
    if (retryAfterSeconds !== undefined) response.setHeader('retry-after', retryAfterSeconds);
    response.writeHead(code, { 'content-type': 'application/json' });
    response.end(JSON.stringify(failureStatus(code, reason, 'injected by the fault proxy')));
  };
}

/** Answers a watch with 200, and then with an ERROR event that carries 410. */
export function expireWatch(): Fault {
  return ({ request, response }) => {
    request.status = 200;
    response.writeHead(200, { 'content-type': 'application/json' }).end(expiredEvent);
  };
}

/** Keeps the socket open and sends nothing, not even headers. */
export function staySilent(): Fault {
  return () => undefined;
}

/** The API server carries the request out, and the client's connection is dropped. */
export function loseResponse(): Fault {
  return async (exchange) => {
    await exchange.forward();
    exchange.response.destroy();
  };
}

/** The API server carries the request out, and the client is told that it failed. */
export function failAfterApplying(code = 500): Fault {
  return async (exchange) => {
    await exchange.forward();
    await refuse(code)(exchange);
  };
}

export interface Hooks {
  /** Runs before the API server sees the request. Returning false drops the request. */
  readonly before?: (request: ProxiedRequest) => unknown;
  /** Runs once the API server has answered, before the client hears of it. */
  readonly after?: (request: ProxiedRequest, status: number) => unknown;
}

/** Passes the request on, waiting for each hook. If `before` ends the client, it goes no further. */
export function around({ before, after }: Hooks): Fault {
  return async (exchange) => {
    const { request, response } = exchange;
    if ((await before?.(request)) === false || response.destroyed) {
      response.destroy();
      return;
    }
    const answer = await exchange.forward();
    await after?.(request, answer.status);
    answer.relay();
  };
}
