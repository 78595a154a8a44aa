import { createServer } from 'node:https';
import { ApiError } from '@keelson/kube';
import { Authority } from '@keelson/servers';
import { describe, expect, it } from 'vitest';
import { endpoint } from '../probe/endpoint.fixture.ts';
import { MigrationReader } from './migration-reader.ts';

const TOKEN = 'glpat-hunter2';
const finished = (length) => Array(length).fill('finalized');

/** A stand-in for GitLab's API. Each database is a list of statuses, by ID from 1; null is a gap. */
function api(databases, { version = '18.8.4-ee', root = '' } = {}) {
  return (response, request) => {
    const send = (status, body = {}) => response.writeHead(status).end(JSON.stringify(body));
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return send(401);
    if (pathname === `${root}/api/v4/version`) return send(200, { version });
    const [known, id] =
      new RegExp(`^${root}/api/v4/admin/batched_background_migrations(?:/(\\d+))?$`).exec(
        pathname,
      ) ?? [];
    if (!known) return send(404);
    const rows = databases[searchParams.get('database')]?.map(
      (status, index) => status && { id: index + 1, job_class_name: `Job${index + 1}`, status },
    );
    if (!rows) return send(500);
    if (!id) return send(200, rows.filter(Boolean).reverse().slice(0, 20));
    return rows[id - 1] ? send(200, rows[id - 1]) : send(404);
  };
}

function readerOf(data, spec = { allowPlainText: true }) {
  const encoded = Object.entries(data ?? {}).map(([key, text]) => [
    key,
    Buffer.from(`${text}`).toString('base64'),
  ]);
  const reader = new MigrationReader({
    get: async () =>
      data instanceof Error ? Promise.reject(data) : data && { data: Object.fromEntries(encoded) },
  });
  const target = {
    subject: 'one',
    namespace: 'ns',
    version: '18.8.4',
    api: { secretName: 'admin', ...spec },
  };
  return async (timeoutMs = 30_000, more = {}) => {
    const condition = await reader.read(
      { ...target, ...more },
      { timeoutMs, signal: new AbortController().signal },
    );
    expect(condition.message).not.toContain('hunter2');
    return `${condition.status} ${condition.reason}: ${condition.message}`;
  };
}

async function serve(handler, server?) {
  const seen = await endpoint(handler, server);
  const { origin } = new URL(seen.url);
  return Object.assign(seen, { url: server ? origin.replace('http:', 'https:') : origin });
}

describe('background migrations', () => {
  it.each([
    [{ main: ['finished', 'finalized'], ci: [] }, /^True/],
    [
      { main: finished(3), ci: ['paused'] },
      /^False BackgroundMigrationsRunning.*: ci_1 Job1 \(paused\)$/,
    ],
    [
      { main: ['failed', 'active'], ci: ['failed', 'active'] },
      /^False BackgroundMigrationsFailed.*: main_1 Job1 \(failed\)$/,
    ],
    [{ main: ['finished'], ci: ['active'] }, /^False BackgroundMigrationsRunning.*ci_1/],
    [
      { main: finished(21), ci: ['failed', ...finished(20)] },
      /^False BackgroundMigrationsFailed.*ci_1/,
    ],
    [{ main: ['novel'], ci: [] }, /^False BackgroundMigrationsRunning/],
    [
      { main: [null, 'failed', ...finished(25)], ci: [] },
      /^False BackgroundMigrationsFailed.*main_2/,
    ],
    [
      { main: finished(3), ci: ['active', null, ...finished(20)] },
      /^False BackgroundMigrationsRunning.*ci_1/,
    ],
    [{ main: [null, ...finished(25)], ci: [] }, /^True/],
    [{ main: finished(3) }, /^Unknown.*500: if it has no database ci, set spec.adminAPI.databases/],
    [{ main: [...Array(20_000).fill(null), ...finished(20)], ci: [] }, /^Unknown.*too many/],
  ])('case %# gives %s', async (databases, expected) => {
    const { url } = await serve(api(databases));
    expect(await readerOf({ url, token: TOKEN })()).toMatch(expected);
  });

  it('that are too old for the list are read once, and again only while unfinished or after an upgrade', async () => {
    const main = ['active', ...finished(59)];
    const server = await serve(api({ main, ci: main }));
    const read = readerOf({ url: server.url, token: TOKEN });
    const requestsOf = async (expected, more?) => {
      const before = server.requests;
      expect(await read(30_000, more)).toMatch(expected);
      return server.requests - before;
    };
    expect(await requestsOf(/^False/)).toBe(3 + 2 * 40);
    main[0] = 'finished';
    expect([await requestsOf(/^True/), await requestsOf(/^True/)]).toEqual([3 + 2, 3]);
    expect(await requestsOf(/^True/, { subject: 'two' })).toBe(3 + 2 * 40);
  });

  it('are unknown when the time runs out, and the next look goes on from there', async () => {
    const answer = api({ main: finished(60), ci: [] });
    let hangs = true;
    const server = await serve(
      (response, request) => (hangs && request.url.includes('/1?')) || answer(response, request),
    );
    const read = readerOf({ url: server.url, token: TOKEN });
    await expect
      .poll(async () => (await read(500), server.requests), { timeout: 30_000 })
      .toBeGreaterThan(42);
    expect(await read(500)).toMatch(/^Unknown.*in time/);
    hangs = false;
    const before = server.requests;
    expect(await read()).toMatch(/^True/);
    expect(server.requests - before).toBeLessThan(10);
  });

  it("are not taken from another version's instance", async () => {
    const { url } = await serve(api({ main: [], ci: [] }, { version: '18.9.1' }));
    expect(await readerOf({ url, token: TOKEN })()).toMatch(/^Unknown.*does not run 18.8.4/);
  });
});

describe('the Secret', () => {
  it.each(['/git', '/git/', '/git/api/v4/\r\n'])(
    'may be typed with the path %j and a line break',
    async (path) => {
      const { url } = await serve(api({ main: [] }, { root: '/git' }));
      const read = readerOf(
        { url: url + path, token: `\uFEFF${TOKEN}\r\n` },
        { allowPlainText: true, databases: ['main'] },
      );
      expect(await read()).toMatch(/^True/);
    },
  );

  it.each([
    [undefined, 'Secret admin does not exist'],
    [
      Object.assign(Object.create(ApiError.prototype), { code: 403 }),
      'add ns/admin to its Helm value tokenSecrets',
    ],
    [{ url: 'https://127.0.0.1' }, 'needs the key token'],
    [{ url: 'https://127.0.0.1', token: `${TOKEN}\nmore` }, 'needs the key token'],
    [{ token: TOKEN }, 'needs the key url'],
    [{ url: 'localhost:8181', token: TOKEN }, 'needs the key url'],
    [{ url: 'https://root:hunter2@127.0.0.1', token: TOKEN }, 'needs the key url'],
  ])('is named when it is wrong, case %#', async (data, words) => {
    expect(await readerOf(data)()).toMatch(new RegExp(`^Unknown AdminAPIUnavailable.*${words}`));
  });
});

describe('the token', () => {
  const empty = api({ main: [], ci: [] });

  it('is not sent in plain text unless that is accepted', async () => {
    const server = await serve(empty);
    expect(await readerOf({ url: server.url, token: TOKEN }, {})()).toContain('allowPlainText');
    expect(server.requests).toBe(0);
  });

  it('is sent only to a certificate that is verified, also by an intermediate authority', async () => {
    const root = await Authority.create();
    const issuer = await root.intermediate();
    const serveAs = async (host) => {
      const { cert, key } = await issuer.serverCertificate([host]);
      return serve(empty, createServer({ cert: cert + issuer.cert, key }));
    };
    const [right, misnamed] = [await serveAs('127.0.0.1'), await serveAs('other.example.com')];
    const read = ({ url }, ca?) => readerOf({ url, token: TOKEN, ...(ca && { 'ca.crt': ca }) })();
    const refused = [
      await read(right),
      await read(right, (await Authority.create()).cert),
      await read(misnamed, root.cert),
    ];
    expect(refused).toEqual(Array(3).fill(expect.stringContaining('cannot be verified')));
    expect(right.requests + misnamed.requests).toBe(0);
    expect([await read(right, root.cert), await read(right, issuer.cert)]).toEqual(
      Array(2).fill(expect.stringMatching(/^True/)),
    );
  });

  it('follows no redirect', async () => {
    const elsewhere = await serve(empty);
    const { url } = await serve((response) =>
      response.writeHead(302, { location: elsewhere.url }).end(),
    );
    expect(await readerOf({ url, token: TOKEN })()).toContain('302: put the address');
    expect(elsewhere.requests).toBe(0);
  });

  it.each([
    [(response) => response.writeHead(401).end(TOKEN), 'revoked or expired'],
    [(response) => response.writeHead(403).end(TOKEN), 'admin_mode'],
    [(response) => response.end(`<p>${TOKEN}</p>`), "does not answer as GitLab's API"],
    [(response) => response.destroy(), 'cannot be reached (ECONNRESET)'],
  ])('is in no message, whatever the answer, case %#', async (handler, words) => {
    const { url } = await serve(handler);
    expect(await readerOf({ url, token: TOKEN })()).toContain(words);
  });
});
