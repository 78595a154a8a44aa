import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

export function answer(response, database = 'ok') {
  const ok = [{ status: 'ok' }];
  const body = {
    status: database,
    db_check: [{ status: database }],
    cache_check: ok,
    gitaly_check: ok,
  };
  response.writeHead(database === 'ok' ? 200 : 503).end(JSON.stringify(body));
}

/** A real server on loopback, which lasts as long as the test. */
export async function endpoint(handler, server = createServer()) {
  const seen = { url: '', requests: 0, open: 0 };
  server.on('request', (request, response) => {
    seen.requests++;
    seen.open++;
    response.on('close', () => seen.open--);
    handler(response, request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  seen.url = `http://127.0.0.1:${server.address().port}/-/readiness?all=1`;
  return seen;
}
