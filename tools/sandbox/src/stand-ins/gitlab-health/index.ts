import { createServer, type RequestListener } from 'node:http';
import { isIPv6 } from 'node:net';
import { Pod } from '@keelson/api-workloads';
import type { SandboxCluster } from '@keelson/testing';
import type { PodApplication } from '../kubelet/index.ts';
import { ADMIN_TOKEN, adminAnswer, type Instance } from './admin-api.ts';
import { backendsOf } from './backends.ts';
import { listenOnLoopback } from './loopback.ts';
import { type Backends, readiness } from './readiness.ts';

export interface GitLabHealth extends PodApplication {
  /**
   * Overrides what the checks of a namespace's releases find, such as `{gitaly: {default: false}}`,
   * or answers their requests with a handler. No pod changes. Returns the undo.
   */
  steer(namespace: string, answer: Partial<Backends> | RequestListener): () => void;
  /** What a Secret for `spec.adminAPI` must hold, once the release has a webservice pod. It is plain text. */
  adminAccess(namespace: string, release?: string): { url: string; token: string };
  /** Sets the statuses of a namespace's background migrations, oldest first. By default all are finished. */
  setBackgroundMigrations(namespace: string, statuses: readonly string[]): void;
}

/**
 * A stand-in for what runs in GitLab's pods, to hand to `startKubelet`. It serves the readiness
 * endpoint and the API of background migrations on a loopback address per release, and holds a Rails
 * pod in its `dependencies` init container until a migrations pod of its version has succeeded.
 */
export async function startGitLabHealth(cluster: SandboxCluster): Promise<GitLabHealth> {
  const steered = new Map<string, Partial<Backends> | RequestListener>();
  const addresses = new Map<string, Promise<string | undefined>>();
  const migrated = new Set<string>();
  const background = new Map<string, readonly string[]>();
  const urls = new Map<string, string>();

  const noteMigration = (pod: Pod): void => {
    if (pod.status?.phase === 'Succeeded') migrated.add(schemaOf(pod));
  };
  await cluster.react('gitlab-health', Pod, noteMigration, {
    labelSelector: 'app=migrations',
    onDelete: noteMigration,
  });

  function instanceOf(namespace: string, release: string, pods: readonly Pod[]): Instance {
    const webservice = pods.find(
      ({ metadata: { labels }, spec }) =>
        labels?.['release'] === release && spec.containers[0]?.name === 'webservice',
    );
    return {
      version: (webservice && tagOf(webservice)?.replace(/^v/, '')) ?? '',
      migrations: background.get(namespace) ?? Array<string>(25).fill('finalized'),
    };
  }

  function endpoint(namespace: string, release: string): RequestListener {
    return (request, response) => {
      const override = steered.get(namespace);
      if (typeof override === 'function') return override(request, response);
      const isApi = request.url?.startsWith('/api/v4/');
      if (!isApi && !request.url?.endsWith('/-/readiness?all=1'))
        return void response.writeHead(404).end();
      cluster.list(Pod, { namespace }).then(
        (pods) => {
          const [status, body] = isApi
            ? adminAnswer(request, instanceOf(namespace, release, pods))
            : readiness({ ...backendsOf(release, pods), ...override });
          response.writeHead(status, { 'content-type': 'application/json' });
          response.end(JSON.stringify(body));
        },
        () => response.destroy(),
      );
    };
  }

  async function listen(
    namespace: string,
    release: string,
    port: number,
  ): Promise<string | undefined> {
    const server = createServer(endpoint(namespace, release));
    // Kept until the end, so that an address in a pod's status never passes to someone else.
    cluster.onStop(() => server.close().closeAllConnections());
    const address = await listenOnLoopback(server, port);
    if (address)
      urls.set(
        `${namespace}/${release}`,
        `http://${isIPv6(address) ? `[${address}]` : address}:${port}`,
      );
    return address;
  }

  return {
    steer(namespace, answer) {
      steered.set(namespace, answer);
      return () => void steered.delete(namespace);
    },
    adminAccess(namespace, release = 'gitlab') {
      const url = urls.get(`${namespace}/${release}`);
      if (!url) throw new Error(`Release ${namespace}/${release} has no webservice pod yet`);
      return { url, token: ADMIN_TOKEN };
    },
    setBackgroundMigrations: (namespace, statuses) => void background.set(namespace, statuses),
    isInitialized(pod) {
      const waiter = pod.spec.initContainers?.find(({ name }) => name === 'dependencies');
      const bypassed = waiter?.env?.some(({ name }) => name === 'BYPASS_SCHEMA_VERSION');
      return !waiter || !!bypassed || migrated.has(schemaOf(pod));
    },
    async addressOf({ metadata: { namespace, labels }, spec }) {
      const port = spec.containers
        .find(({ name }) => name === 'webservice')
        ?.ports?.find(({ name }) => name === 'http-webservice')?.containerPort;
      const release = labels?.['release'];
      if (port === undefined || release === undefined) return undefined;
      const key = `${namespace}/${release}:${port}`;
      if (!addresses.has(key)) addresses.set(key, listen(namespace, release, port));
      return addresses.get(key);
    },
  };
}

function tagOf({ spec }: Pod): string | undefined {
  return spec.containers[0]?.image?.split('@')[0]?.split(':').at(-1);
}

function schemaOf(pod: Pod): string {
  return [pod.metadata.namespace, pod.metadata.labels?.['release'], tagOf(pod)].join('/');
}
