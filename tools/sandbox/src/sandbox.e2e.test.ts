import { ConfigMap, Namespace, Secret } from '@keelson/api-core';
import { Client, loadConnection } from '@keelson/kube';
import { type Sandbox, type SandboxCluster, type Service, startSandbox } from '@keelson/testing';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { writeEchoService } from './echo-service.fixture.ts';

let sandbox: Sandbox<'hub'>;
let hub: SandboxCluster;
let echo: Service;

const started = async () => (await fetch(echo.replica.healthUrl)).json();
const configMap = (namespace, name, data = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace, name },
  data,
});

beforeAll(async () => {
  vi.stubEnv('KEELSON_LOG_LEVEL', 'from the shell');
  sandbox = await startSandbox({ clusters: { hub: {} }, nats: true });
  ({ hub } = sandbox.clusters);
  await hub.ensureNamespace('keelson-system');
  await hub.apply({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: 'keelson-system', name: 'nats' },
    stringData: { creds: 'a key', username: 'edge', password: 'a word' },
  });
  echo = await hub.install({
    ...writeEchoService(sandbox.directory),
    values: { watchNamespaces: ['default'], nats: { auth: { secretName: 'nats' } } },
  });
});

afterAll(async () => {
  vi.unstubAllEnvs();
  await sandbox?.stop();
});

it("runs the Deployment's arguments, variables and Secrets, and nothing from the shell", async () => {
  const { flags, env, creds } = await started();
  expect(flags).toMatchObject({
    greeting: 'keelson-system',
    'cluster-name': 'hub',
    'nats-url': sandbox.nats.url,
  });
  expect(creds).toBe('a key');
  expect(env.POD_NAMESPACE).toBe('keelson-system');
  expect(env).not.toHaveProperty('KEELSON_LOG_LEVEL');
});

it("gives the process only the chart's rights, and records what it does with them", async () => {
  const client = new Client(loadConnection({ path: (await started()).env.KUBECONFIG }));
  await client.create(ConfigMap, configMap('default', 'allowed'));
  await expect(client.create(ConfigMap, configMap('kube-system', 'no'))).rejects.toThrow(/forbid/);
  await expect(client.list(Secret, { namespace: 'default' })).rejects.toThrow(/forbidden/);
  client.close();
  await expect
    .poll(() => echo.writes(), { timeout: 30_000 })
    .toMatchObject([
      { namespace: 'default', status: 201 },
      { namespace: 'kube-system', status: 403 },
    ]);
});

it('reads metrics, and names the series of an alert that are not served', async () => {
  expect(await echo.metric('echo_total')).toBe(5);
  expect(await echo.metric('echo_total', { a: '2' })).toBe(3);
  expect(await echo.unservedAlertMetrics()).toEqual(['echo_total{$scope,b="1"}', 'no{$scope}']);
});

it('restarts with new values on upgrade, and keeps a password out of the arguments', async () => {
  const before = echo.replica;
  await echo.upgrade({ nats: { auth: { method: 'password' } } });
  const { flags, env } = await started();
  expect(await before.exited).toEqual({ code: 0, signal: null });
  expect(env).toMatchObject({ KEELSON_NATS_USER: 'edge', KEELSON_NATS_PASSWORD: 'a word' });
  expect(JSON.stringify(flags)).not.toContain('a word');
});

it('fails every wait once a service dies unasked, until it is started again', async () => {
  const waiting = hub.waitFor(Namespace, { name: 'never' });
  process.kill(echo.replica.pid, 'SIGKILL');
  await expect(waiting).rejects.toThrow('hub-echo-2 ended with SIGKILL');
  await echo.start();
  await echo.kill();
  expect(await hub.waitFor(Namespace, { name: 'default' })).toBeDefined();
});

it("fails a start with the process's last words", async () => {
  await echo.deploy({ extraArgs: ['--crash=yes'] });
  await expect(echo.start()).rejects.toThrow(/exit code 3[^]*cannot go on/);
});

it("runs a stand-in's loop for changes, retries it after a throw, and tells it of deletions", async () => {
  const namespace = await hub.createNamespace();
  const seen = [];
  await hub.react(
    'test',
    ConfigMap,
    ({ data }) => {
      if (seen.push(data.step) === 1) throw new Error('once');
    },
    { namespace, onDelete: () => seen.push('gone') },
  );
  const { metadata } = await hub.apply(configMap(namespace, 'a', { step: 'one' }));
  await hub.until('it was retried', () => seen.length === 2);
  await hub.apply(configMap(namespace, 'a', { step: 'two' }));
  await hub.until('it saw the change', () => seen.length === 3);
  await hub.delete(ConfigMap, metadata);
  await hub.until('it saw the deletion', () => seen.length === 4);
  expect(seen).toEqual(['one', 'one', 'two', 'gone']);
});
