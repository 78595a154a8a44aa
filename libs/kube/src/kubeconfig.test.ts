import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { loadConnection } from './kubeconfig.ts';

const directory = mkdtempSync(path.join(tmpdir(), 'keelson-kubeconfig-'));
afterAll(() => rmSync(directory, { recursive: true }));

function file(name, content) {
  const target = path.join(directory, name);
  mkdirSync(path.dirname(target), { recursive: true });
  writeFileSync(target, content);
  return target;
}

const config = (host, user = 'token: s3cret') => `current-context: main
contexts: [{name: main, context: {cluster: one, user: me, namespace: team}}]
clusters: [{name: one, cluster: {server: "https://${host}"}}]
users: [{name: me, user: {${user}}}]
`;

it('prefers the flag, then KUBECONFIG, then the pod, then the home folder', () => {
  file('.kube/config', config('home'));
  const serviceAccountDir = path.dirname(file('account/token', 'abc'));
  const home = { HOME: directory };
  const pod = { ...home, KUBERNETES_SERVICE_HOST: 'fd00::1', KUBERNETES_SERVICE_PORT: '443' };
  const listed = { ...pod, KUBECONFIG: file('listed', config('listed')) };
  const sources = [
    { path: file('flag', config('flag')), env: listed },
    { env: listed },
    { env: pod },
    { env: home },
  ];
  expect(
    sources.map((source) => loadConnection({ ...source, serviceAccountDir }).cluster.server),
  ).toEqual(['https://flag', 'https://listed', 'https://[fd00::1]:443', 'https://home']);
});

it('never guesses an address', () => {
  const env = { HOME: path.join(directory, 'empty') };
  expect(() => loadConnection({ env })).toThrow('pass --kubeconfig');
});

it('merges the files of KUBECONFIG as kubectl does: the first name wins, and gaps are skipped', () => {
  const first = file('first', 'clusters: [{name: one, cluster: {server: "https://first"}}]');
  const files = [
    path.join(directory, 'gap'),
    file('blank', ''),
    first,
    file('second', config('second')),
  ];
  expect(loadConnection({ env: { KUBECONFIG: files.join(path.delimiter) } })).toMatchObject({
    cluster: { server: 'https://first' },
    user: { token: 's3cret' },
    namespace: 'team',
  });
});

it('finds relative files beside the kubeconfig', () => {
  const tokenFile = file('nested/token', 'abc');
  const { user } = loadConnection({ path: file('nested/config', config('a', 'tokenFile: token')) });
  expect(user.tokenFile).toBe(tokenFile);
});

it.each([
  ['a byte order mark', `\uFEFF${config('a')}`],
  ['Windows line ends', config('a').replaceAll('\n', '\r\n')],
  ['UTF-16', Buffer.from(`\uFEFF${config('a')}`, 'utf16le')],
])('reads a file with %s', (_, content) => {
  const clean = loadConnection({ path: file('clean', config('a')) });
  expect(loadConnection({ path: file('saved', content) })).toEqual(clean);
});

it.each([
  [config('a').replace('current-context: main', ''), 'has no current-context'],
  [config('a').replace('context: main', 'context: mian'), 'has no context "mian"'],
  [config('a').replace('cluster: one', 'cluster: two'), 'has no cluster "two"'],
  [config('a').replace('user: me', 'user: you'), 'has no user "you"'],
  [config('a').replace('https://', ''), 'write it as https://host:port'],
  [config('a', 'client-key: gone.key'), 'gone.key, which does not exist'],
  [config('a', 'token: s3cret: [}'), 'is not valid YAML: mend it near line 4'],
  ['s3cret', 'is not a kubeconfig'],
])('says what to mend, in one line and without credentials (%#)', (content, expected) => {
  const load = () => loadConnection({ path: file('bad', content) });
  expect(load).toThrow(expected);
  expect(load).not.toThrow(/s3cret|\n/);
});
