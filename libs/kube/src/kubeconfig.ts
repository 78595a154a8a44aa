import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import yaml from 'js-yaml';

/** The `cluster` of a kubeconfig, with absolute paths. */
export interface ClusterEntry {
  server: string;
  'certificate-authority'?: string;
  'certificate-authority-data'?: string;
  'insecure-skip-tls-verify'?: boolean;
  'tls-server-name'?: string;
  'proxy-url'?: string;
}

/** The `user` of a kubeconfig, with absolute paths. */
export interface UserEntry {
  token?: string;
  tokenFile?: string;
  'client-certificate'?: string;
  'client-certificate-data'?: string;
  'client-key'?: string;
  'client-key-data'?: string;
  username?: string;
  password?: string;
  as?: string;
  'as-groups'?: string[];
  exec?: {
    command: string;
    apiVersion?: string;
    env?: { name: string; value: string }[] | null;
    provideClusterInfo?: boolean;
  };
  'auth-provider'?: object;
}

/** How to reach one cluster. */
export interface Connection {
  readonly cluster: ClusterEntry;
  readonly user: UserEntry;
  /** The context's namespace, or the pod's. */
  readonly namespace?: string;
}

export interface KubeconfigSource {
  /** Wins over everything else. */
  readonly path?: string | undefined;
  /** Default: the current context. */
  readonly context?: string | undefined;
  readonly env?: NodeJS.ProcessEnv;
  readonly serviceAccountDir?: string;
}

interface Kubeconfig {
  'current-context'?: string;
  clusters?: { name: string; cluster?: ClusterEntry }[];
  users?: { name: string; user?: UserEntry }[];
  contexts?: { name: string; context?: { cluster: string; user?: string; namespace?: string } }[];
}

/** Looks at the path, `KUBECONFIG`, the pod's account and `~/.kube/config`. Never guesses. */
export function loadConnection({
  path: given,
  context,
  env = process.env,
  serviceAccountDir = '/var/run/secrets/kubernetes.io/serviceaccount',
}: KubeconfigSource = {}): Connection {
  if (given) return fromFiles([given], context);
  const listed = (env.KUBECONFIG ?? '').split(path.delimiter).filter(Boolean);
  // As with kubectl, a missing file in the list matters only when there is no other.
  const present = listed.filter((file) => existsSync(file));
  if (listed.length > 0) return fromFiles(present.length > 0 ? present : listed, context);
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (host && port) return inCluster(isIPv6(host) ? `[${host}]` : host, port, serviceAccountDir);
  const inHome = path.join(env.HOME ?? homedir(), '.kube', 'config');
  if (existsSync(inHome)) return fromFiles([inHome], context);
  throw new Error('No cluster to connect to: pass --kubeconfig, set KUBECONFIG or run in a pod');
}

function inCluster(host: string, port: string, directory: string): Connection {
  const tokenFile = path.join(directory, 'token');
  if (!existsSync(tokenFile)) {
    throw new Error(`${tokenFile} is missing: set automountServiceAccountToken on this pod`);
  }
  const namespaceFile = path.join(directory, 'namespace');
  return {
    cluster: {
      server: `https://${host}:${port}`,
      'certificate-authority': path.join(directory, 'ca.crt'),
    },
    user: { tokenFile },
    namespace: existsSync(namespaceFile) ? readFileSync(namespaceFile, 'utf8').trim() : undefined,
  };
}

/** The first file to define a name wins. */
function fromFiles(files: string[], wanted: string | undefined): Connection {
  const configs = files.map(readKubeconfig);
  const fail = (problem: string): never => {
    throw new Error(`The kubeconfig ${files.join(', ')} ${problem}`);
  };
  const name =
    wanted ??
    configs.map((config) => config['current-context']).find(Boolean) ??
    fail('has no current-context: choose one with "kubectl config use-context"');
  const context =
    configs.flatMap((config) => config.contexts ?? []).find((entry) => entry.name === name)
      ?.context ?? fail(`has no context "${name}": see "kubectl config get-contexts"`);
  const cluster =
    configs
      .flatMap((config) => config.clusters ?? [])
      .find((entry) => entry.name === context.cluster)?.cluster ??
    fail(`has no cluster "${context.cluster}": add it, or mend the context "${name}"`);
  const user = configs.flatMap(({ users }) => users ?? []).find((u) => u.name === context.user);
  if (context.user && !user) {
    fail(`has no user "${context.user}": add it, or mend the context "${name}"`);
  }
  if (!/^https?:\/\//.test(cluster.server) || !URL.canParse(cluster.server)) {
    fail(`has no valid server for cluster "${context.cluster}": write it as https://host:port`);
  }
  for (const file of filesOf(cluster, user?.user ?? {})) {
    if (!existsSync(file)) fail(`names ${file}, which does not exist: mend the path`);
  }
  return { cluster, user: user?.user ?? {}, namespace: context.namespace };
}

const USER_FILES = ['tokenFile', 'client-certificate', 'client-key'] as const;

function filesOf(cluster: ClusterEntry, user: UserEntry): string[] {
  const files = [cluster['certificate-authority'], ...USER_FILES.map((field) => user[field])];
  return files.filter((file): file is string => Boolean(file));
}

function readKubeconfig(file: string): Kubeconfig {
  const config = parseKubeconfig(file);
  const resolve = (relative: string): string => path.resolve(path.dirname(file), relative);
  for (const { cluster } of config.clusters ?? []) {
    if (cluster) cluster['certificate-authority'] &&= resolve(cluster['certificate-authority']);
  }
  for (const { user } of config.users ?? []) {
    if (!user) continue;
    for (const field of USER_FILES) user[field] &&= resolve(user[field]);
    if (user.exec?.command.includes(path.sep)) user.exec.command = resolve(user.exec.command);
  }
  return config;
}

function parseKubeconfig(file: string): Kubeconfig {
  let parsed: unknown;
  try {
    parsed = yaml.load(decodeText(readFileSync(file)), { json: true }) ?? {};
  } catch (error) {
    // The parser's own message quotes the file, and with it perhaps a credential.
    const problem =
      error instanceof yaml.YAMLException
        ? `is not valid YAML: mend it near line ${((error.mark as yaml.Mark | undefined)?.line ?? 0) + 1}`
        : `cannot be read (${(error as NodeJS.ErrnoException).code ?? 'unknown'}): check the path`;
    // eslint-disable-next-line preserve-caught-error
    throw new Error(`The kubeconfig ${file} ${problem}`);
  }
  if (!isKubeconfig(parsed)) {
    throw new Error(`${file} is not a kubeconfig: it needs lists of clusters, users and contexts`);
  }
  return parsed;
}

function isKubeconfig(parsed: unknown): parsed is Kubeconfig {
  if (typeof parsed !== 'object' || Array.isArray(parsed)) return false;
  const { clusters, users, contexts } = parsed as Record<string, unknown>;
  return [clusters, users, contexts]
    .map((list) => list ?? [])
    .every((list) => Array.isArray(list) && list.every((entry) => entry instanceof Object));
}

/** PowerShell's `>` writes UTF-16. */
function decodeText(bytes: Buffer): string {
  const marks: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
  return new TextDecoder(marks[bytes.toString('hex', 0, 2)] ?? 'utf-8').decode(bytes);
}
