import { readFile } from 'node:fs/promises';
import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { createSecureContext } from 'node:tls';
import { asError } from '@keelson/tasks';
import type { PluginCredentials } from './auth-plugin.ts';
import type { Connection } from './kubeconfig.ts';
import type { UserEntry } from './kubeconfig-entries.ts';

export interface Credentials {
  readonly headers: OutgoingHttpHeaders;
  readonly tls: Pick<RequestOptions, 'ca' | 'cert' | 'key' | 'servername' | 'rejectUnauthorized'>;
}

/**
 * The official client turns the entries into TLS options and headers. We fill in what it lacks:
 * `tokenFile`, `as-groups`, and the answer of a plugin, which it would run without
 * `KUBERNETES_EXEC_INFO` or a deadline, and quote in a parse error.
 */
export async function credentialsOf(
  { cluster, user }: Connection,
  fromPlugin: PluginCredentials,
): Promise<Credentials> {
  // Loaded late, so that a command which reaches no cluster does not pay for it.
  const { KubeConfig } = await import('@kubernetes/client-node');
  const ca = pem(cluster['certificate-authority-data'], cluster['certificate-authority']);
  const cert = pem(
    base64(fromPlugin.clientCertificateData) ?? user['client-certificate-data'],
    user['client-certificate'],
  );
  const key = pem(base64(fromPlugin.clientKeyData) ?? user['client-key-data'], user['client-key']);
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      // The client refuses plain HTTP, which kubectl allows. Our own pool does the dialling.
      server: cluster.server.replace(/^http:/, 'https:'),
      skipTLSVerify: cluster['insecure-skip-tls-verify'] ?? false,
      tlsServerName: cluster['tls-server-name'],
      caData: ca.data,
      caFile: ca.file,
    },
    {
      name: 'user',
      token: await tokenOf(user, fromPlugin),
      username: user.username,
      password: user.password ?? '',
      impersonateUser: user.as === '' ? undefined : user.as,
      certData: cert.data,
      certFile: cert.file,
      keyData: key.data,
      keyFile: key.file,
    },
  );
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  const { headers, auth, agent, ...tls } = options;
  return {
    headers: {
      ...(auth && { Authorization: `Basic ${Buffer.from(auth).toString('base64')}` }),
      ...(headers as OutgoingHttpHeaders),
      ...(user['as-groups'] && { 'Impersonate-Group': user['as-groups'] }),
    },
    tls: checked(tls),
  };
}

/** Given both, the client would take the file. */
function pem(data: string | undefined, file: string | undefined): { data?: string; file?: string } {
  return data ? { data } : { file };
}

function base64(text: string | null | undefined): string | undefined {
  return text ? Buffer.from(text).toString('base64') : undefined;
}

async function tokenOf(
  user: UserEntry,
  fromPlugin: PluginCredentials,
): Promise<string | undefined> {
  if (user.tokenFile) return readToken(user.tokenFile);
  if (user.token) return user.token;
  if (user['auth-provider']) return idToken(user['auth-provider'].config?.['id-token']);
  return fromPlugin.token?.trim();
}

async function readToken(file: string): Promise<string> {
  const token = (await readFile(file, 'utf8')).trim();
  if (!token) throw new Error(`${file} is empty: put a token in it`);
  return token;
}

/** Renewing is left to kubectl: it spends the refresh token, and only kubectl saves the next one. */
function idToken(token = ''): string {
  const claims = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString();
  const expiresSeconds = Number(/"exp"\s*:\s*(\d+)/.exec(claims)?.[1]);
  if (expiresSeconds * 1000 > Date.now()) return token;
  throw new Error(
    "The kubeconfig's OIDC id-token has expired: run any kubectl command to renew it, or use an exec plugin",
  );
}

function checked(tls: Credentials['tls']): Credentials['tls'] {
  try {
    if (tls.cert ?? tls.key) createSecureContext(tls);
    return tls;
  } catch (cause) {
    throw new Error(
      `The kubeconfig's client certificate and key cannot be used (${asError(cause).message}): give a matching pair in PEM`,
      { cause },
    );
  }
}
