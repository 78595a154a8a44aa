import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { asError, type Awaitable } from '@keelson/tasks';
import type { BindAddress } from './common-flags.ts';

/** Gives the body, or throws what is wrong. */
type Endpoint = () => Awaitable<string>;

// Prometheus's text format, which suits the probes as well.
const HEADERS = { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' };

export async function serveEndpoints(
  flagName: string,
  address: BindAddress,
  endpoints: ReadonlyMap<string, Endpoint>,
): Promise<Server> {
  const answer = async (url = ''): Promise<[number, string]> => {
    const endpoint = endpoints.get(url.replace(/\/?(\?.*)?$/, ''));
    try {
      return endpoint ? [200, await endpoint()] : [404, 'not found\n'];
    } catch (error) {
      return [503, `${asError(error).message}\n`];
    }
  };
  const server = createServer((request, response) => {
    void answer(request.url).then(([code, body]) => response.writeHead(code, HEADERS).end(body));
  });
  try {
    await once(server.listen(address), 'listening');
  } catch (cause) {
    const problem = asError(cause).message;
    throw new Error(`${problem}: give ${flagName} a free address, or 0 for none`, { cause });
  }
  return server;
}
