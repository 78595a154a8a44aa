import { createServer } from 'node:https';
import { Servers } from '@keelson/servers';
import { expect, it } from 'vitest';
import { answer, deafEndpoint, endpoint } from './endpoint.fixture.ts';
import { probe } from './request.ts';

const ask = (urls, timeoutMs = 30_000, signal = new AbortController().signal) =>
  probe(urls, { timeoutMs, signal });

function endless(response) {
  while (response.write('x'.repeat(65_536)));
  response.once('drain', () => endless(response));
}

it.each([
  ['200', (response) => answer(response), 'Passed', undefined],
  ['503', (response) => answer(response, 'failed'), 'Failed', 'db_check'],
  [
    '500',
    (response) => response.writeHead(500).end('{"status":"failed","message":"PG::Error"}'),
    'Failed',
    'PG::Error',
  ],
  ['404', (response) => response.writeHead(404).end(), 'Unknown', 'ipWhitelist'],
  ['HTML', (response) => response.end('<h1>Sign in</h1>'), 'Unknown', "without GitLab's checks"],
  ['an endless body', endless, 'Unknown', 'more than 256 KiB'],
])('makes sense of %s, and leaves no connection open', async (_, handler, result, words) => {
  const server = await endpoint(handler);
  const { outcome, checks } = await ask([server.url]);
  expect(outcome).toBe('Answered');
  expect(checks[0]).toEqual({
    name: 'Database',
    result,
    message: words && expect.stringContaining(words),
  });
  await expect.poll(() => server.open).toBe(0);
});

it('follows no redirect', async () => {
  const elsewhere = await endpoint((response) => answer(response));
  const server = await endpoint((response) =>
    response.writeHead(302, { location: elsewhere.url }).end(),
  );
  expect((await ask([server.url])).checks[0]).toMatchObject({
    result: 'Unknown',
    message: expect.stringContaining('302'),
  });
  expect(elsewhere.requests).toBe(0);
});

it.each([
  ['nothing', () => undefined],
  ['half an answer', (response) => response.write('{"status":')],
])('gives up on a server that sends %s', async (_, handler) => {
  const server = await endpoint(handler);
  expect(await ask([server.url], 1000)).toMatchObject({
    outcome: 'Silent',
    checks: Array(3).fill({ result: 'Unknown' }),
  });
  await expect.poll(() => server.open).toBe(0);
});

it('turns to the next pod when one drops the connection', async () => {
  const dying = await endpoint((response) => response.destroy());
  const next = await endpoint((response) => answer(response, 'failed'));
  expect((await ask([dying.url, next.url])).checks[0].result).toBe('Failed');
  expect((await ask([dying.url])).outcome).toBe('Unreachable');
});

it('turns to the next pod when one takes no connection, as on a node that has died', async () => {
  const next = await endpoint((response) => answer(response, 'failed'));
  expect((await ask([await deafEndpoint(), next.url], 20_000)).checks[0].result).toBe('Failed');
}, 30_000);

it('gives no result once it is aborted', async () => {
  const stop = new AbortController();
  const server = await endpoint(() => stop.abort());
  await expect(ask([server.url], 30_000, stop.signal)).rejects.toThrow('aborted');
});

it("speaks TLS to a pod whose certificate does not name the pod's IP", async ({
  onTestFinished,
}) => {
  const servers = await Servers.open();
  onTestFinished(() => servers.stop());
  const { cert, key } = await servers.authority.serverCertificate(['webservice.example.com']);
  const server = await endpoint((response) => answer(response), createServer({ cert, key }));
  expect((await ask([server.url.replace('http:', 'https:')])).checks[0].result).toBe('Passed');
});
