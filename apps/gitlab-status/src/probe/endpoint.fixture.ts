import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { Worker } from 'node:worker_threads';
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

/** A port on loopback whose backlog is full, so that the kernel ignores any further connection. */
export async function deafEndpoint() {
  const listener = new Worker(
    `const server = require('node:net').createServer();
    server.listen({ host: '127.0.0.1', port: 0, backlog: 1 }, () => {
      require('node:worker_threads').parentPort.postMessage(server.address().port);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    });`,
    { eval: true },
  );
  const [port] = await once(listener, 'message');
  const fillers = [1, 2, 3].map(() => connect(port, '127.0.0.1').on('error', () => undefined));
  onTestFinished(async () => {
    for (const socket of fillers) socket.destroy();
    await listener.terminate();
  });
  await once(fillers[0], 'connect');
  return `http://127.0.0.1:${port}/-/readiness?all=1`;
}
