import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { createContext } from '@keelson/tasks';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { parseCommandLine } from './command-line.ts';
import { commonFlags } from './common-flags.ts';
import { Manager } from './manager.ts';

/** A stand-in that keeps one Lease, and never answers a request for anything else. */
async function leaseServer() {
  const kept = { lease: undefined };
  const server = createServer(async (request, response) => {
    if (!request.url.includes('/leases')) return;
    const reply = (code, body) => response.writeHead(code).end(JSON.stringify(body));
    if (request.method === 'GET') {
      return kept.lease ? reply(200, kept.lease) : reply(404, { details: { name: 'test' } });
    }
    const { metadata, spec } = await json(request);
    const version = kept.lease?.metadata.resourceVersion;
    if (metadata.resourceVersion !== version) return reply(409, { reason: 'Conflict' });
    kept.lease = { metadata: { ...metadata, resourceVersion: `${version ?? ''}1` }, spec };
    reply(200, kept.lease);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { kept, url: `http://127.0.0.1:${server.address().port}` };
}

async function leader(setUp = () => {}) {
  const { kept, url } = await leaseServer();
  const directory = mkdtempSync(join(tmpdir(), 'keelson-manager-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const kubeconfig = join(directory, 'config');
  writeFileSync(
    kubeconfig,
    `{current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {server: "${url}"}}]}`,
  );
  const program = { name: 'test', description: '', version: '1', flags: commonFlags };
  const args = ['--leader-elect', '--leader-election-retry-period=20ms'];
  const flags = { ...parseCommandLine(program, args, {}), kubeconfig };
  const manager = new Manager({ ...program, flags, env: {}, logger: createContext().logger });
  const leading = new Promise((resolve) => manager.whileLeading(async () => resolve()));
  setUp(manager);
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const ended = manager.run(stop.signal);
  await leading;
  return { manager, kept, stop, ended };
}

it('releases the Lease on a stop, even if its Events get no answer', async () => {
  const { manager, kept, stop, ended } = await leader();
  for (const name of ['a', 'b']) {
    manager.events.normal({ apiVersion: 'v1', kind: 'Node', metadata: { name } }, 'Seen', '');
  }
  stop.abort();
  await ended;
  expect(kept.lease.spec.holderIdentity).toBe('');
});

it('ends, and leaves the Lease alone, when another has taken it', async () => {
  const { kept, ended } = await leader();
  const spec = { holderIdentity: 'rival', leaseDurationSeconds: 600 };
  kept.lease = { metadata: { ...kept.lease.metadata, resourceVersion: '2' }, spec };
  await expect(ended).rejects.toThrow('rival took the Lease');
  expect(kept.lease.spec).toEqual(spec);
});

it('ends when a background job fails', async () => {
  const failing = () => Promise.reject(new Error('boom'));
  const { ended } = await leader((manager) => manager.whileLeading(failing));
  await expect(ended).rejects.toThrow('boom');
});
