import type { ServerResponse } from 'node:http';
import type { ApiRequest } from '../kubernetes/api-request.ts';

export interface ProxiedRequest extends ApiRequest {
  readonly query: URLSearchParams;
  /** Parsed, if it is JSON. */
  readonly body: unknown;
  /** What the client was answered, once it has been. */
  status?: number;
}

/** Fields that must all be equal, or a test. */
export type Match = Partial<ApiRequest> | ((request: ProxiedRequest) => boolean);

export function matches(match: Match, request: ProxiedRequest): boolean {
  if (typeof match === 'function') return match(request);
  return Object.entries(match).every(([key, value]) => request[key as keyof ApiRequest] === value);
}

/** The API server's answer, which the client has not seen yet. */
export interface Answer {
  readonly status: number;
  /** Passes it on to the client. */
  relay(): void;
}

/** One request on its way through the proxy. */
export interface Exchange {
  readonly request: ProxiedRequest;
  readonly response: ServerResponse;
  /** Sends the request to the API server. */
  forward(): Promise<Answer>;
}

export function failureStatus(code: number, reason: string, message: string): object {
  return {
    apiVersion: 'v1',
    kind: 'Status',
    metadata: {},
    status: 'Failure',
    code,
    reason,
    message,
  };
}

/** How a watch that is already answered with 200 learns that its version is too old. */
export const expiredEvent = `${JSON.stringify({
  type: 'ERROR',
  object: failureStatus(410, 'Expired', 'too old resource version'),
})}\n`;
