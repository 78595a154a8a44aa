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

const withCluster = (fields) => config('a').replace('{server:', `{${fields}, server:`);

it.each([
  ['no', false],
  ['Off', false],
  ['"false"', false],
  ['yes', true],
  ['True', true],
])('reads insecure-skip-tls-verify: %s as %s', (text, expected) => {
  const path = file('switch', withCluster(`insecure-skip-tls-verify: ${text}`));
  expect(loadConnection({ path }).cluster['insecure-skip-tls-verify']).toBe(expected);
});

it.each(['2024-01-31', '007', '1.10'])('keeps a name or token like %s as typed', (text) => {
  const path = file('typed', config('a', `token: ${text}`).replaceAll('main', text));
  expect(loadConnection({ path, context: text }).user.token).toBe(text);
});

it('takes null as not given, follows merge keys, and ignores entries that it does not use', () => {
  const users = `users:
- {name: broken, user: {exec: {}}}
- {name: base, user: &base {token: s3cret, exec: null}}
- {name: me, user: {<<: *base, as: ~}}`;
  const path = file('merged', config('a').replace(/users:.*/, users));
  expect(loadConnection({ path }).user).toEqual({ token: 's3cret' });
});

it.each([
  [withCluster('insecure-skip-tls-verify: maybe'), 'insecure-skip-tls-verify of cluster "one"'],
  [withCluster('proxy-url: "me:s3cret@proxy:3128"'), 'proxy-url of cluster "one"'],
  [withCluster('certificate-authority-data: REDACTED'), 'kubectl config view --raw'],
  [config('a', 'client-key-data: DATA+OMITTED'), 'client-key-data of user "me"'],
  [config('a', 'token: [s3cret]'), 'token of user "me"'],
  [config('a', 'token: "s3cret\\nwrapped"'), 'token of user "me"'],
  [config('a', 'exec: {args: [s3cret]}'), 'exec.command of user "me"'],
])('names a field that is wrong, and not its value (%#)', (content, expected) => {
  const load = () => loadConnection({ path: file('bad', content) });
  expect(load).toThrow(expected);
  expect(load).not.toThrow(/s3cret|\n/);
});

it.each([
  ['api.example.com', {}, undefined],
  ['api.example.com', { HTTPS_PROXY: 'http://proxy:1' }, 'http://proxy:1'],
  ['api.example.com', { https_proxy: 'proxy:1' }, 'http://proxy:1'],
  ['api.example.com', { HTTP_PROXY: 'http://proxy:1' }, undefined],
  ['localhost', { HTTPS_PROXY: 'http://proxy:1' }, undefined],
  ['127.0.0.2', { HTTPS_PROXY: 'http://proxy:1' }, undefined],
  ['[::1]', { HTTPS_PROXY: 'http://proxy:1' }, undefined],
])('finds the proxy for %s in %j', (host, env, expected) => {
  expect(loadConnection({ path: file('env', config(host)), env }).cluster['proxy-url']).toBe(
    expected,
  );
});

it.each([
  ['*', 'api.example.com', true],
  ['other, Example.com', 'api.example.com', true],
  ['example.com', 'example.com', true],
  ['example.com', 'badexample.com', false],
  ['.example.com', 'api.example.com', true],
  ['.example.com', 'example.com', false],
  ['*.example.com', 'api.example.com', true],
  ['example.com:6443', 'example.com:6443', true],
  ['example.com:6443', 'example.com', false],
  ['example.com:443', 'example.com', true],
  ['10.0.0.0/8', '10.1.2.3:6443', true],
  ['10.0.0.0/8,nonsense/99,10.0.0.0/99,', '11.1.2.3', false],
  ['10.1.2.3:6443', '10.1.2.3:6443', true],
  ['fd00::/8', '[fd00::1]', true],
  ['fd00::1', '[fd00::1]', true],
])('with NO_PROXY=%s, goes straight to %s: %s', (NO_PROXY, host, direct) => {
  const env = { HTTPS_PROXY: 'http://proxy:1', NO_PROXY };
  const { cluster } = loadConnection({ path: file('env', config(host)), env });
  expect(cluster['proxy-url']).toBe(direct ? undefined : env.HTTPS_PROXY);
});

it('prefers proxy-url to the environment, and names a variable that is wrong', () => {
  const env = { HTTPS_PROXY: 'ftp://me:s3cret@proxy' };
  const path = file('own', withCluster('proxy-url: "socks5://own"'));
  expect(loadConnection({ path, env }).cluster['proxy-url']).toBe('socks5://own');
  expect(() => loadConnection({ path: file('env', config('a')), env })).toThrow(
    /^HTTPS_PROXY must be a URL that starts with http:\/\/, https:\/\/ or socks5:\/\/$/,
  );
});
