import { createServer, type RequestListener } from 'node:http';
import { Pod } from '@keelson/api-workloads';
import type { SandboxCluster } from '../../cluster.ts';
import type { PodApplication } from '../kubelet/index.ts';
import { backendsOf } from './backends.ts';
import { listenOnLoopback } from './loopback.ts';
import { type Backends, readiness } from './readiness.ts';

export interface GitLabHealth extends PodApplication {
  /**
   * Overrides what the checks of a namespace's releases find, such as `{gitaly: {default: false}}`,
   * or answers their requests with a handler. No pod changes. Returns the undo.
   */
  steer(namespace: string, answer: Partial<Backends> | RequestListener): () => void;
}

/**
 * A stand-in for what runs in GitLab's pods, to hand to `startKubelet`. It serves the readiness
 * endpoint on a loopback address per release, and holds a Rails pod in its `dependencies` init
 * container until a migrations pod of its version has succeeded.
 */
export async function startGitLabHealth(cluster: SandboxCluster): Promise<GitLabHealth> {
  const steered = new Map<string, Partial<Backends> | RequestListener>();
  const addresses = new Map<string, Promise<string | undefined>>();
  const migrated = new Set<string>();

  const noteMigration = (pod: Pod): void => {
    if (pod.status?.phase === 'Succeeded') migrated.add(schemaOf(pod));
  };
  await cluster.react('gitlab-health', Pod, noteMigration, {
    labelSelector: 'app=migrations',
    onDelete: noteMigration,
  });

  function endpoint(namespace: string, release: string): RequestListener {
    return (request, response) => {
      const override = steered.get(namespace);
      if (typeof override === 'function') return override(request, response);
      if (!request.url?.endsWith('/-/readiness?all=1')) return void response.writeHead(404).end();
      cluster.list(Pod, { namespace }).then(
        (pods) => {
          const [status, body] = readiness({ ...backendsOf(release, pods), ...override });
          response.writeHead(status, { 'content-type': 'application/json' });
          response.end(JSON.stringify(body));
        },
        () => response.destroy(),
      );
    };
  }

  function listen(namespace: string, release: string, port: number): Promise<string | undefined> {
    const server = createServer(endpoint(namespace, release));
    // Kept until the end, so that an address in a pod's status never passes to someone else.
    cluster.onStop(() => server.close().closeAllConnections());
    return listenOnLoopback(server, port);
  }

  return {
    steer(namespace, answer) {
      steered.set(namespace, answer);
      return () => void steered.delete(namespace);
    },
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

function schemaOf({ metadata, spec }: Pod): string {
  const tag = spec.containers[0]?.image?.split('@')[0]?.split(':').at(-1);
  return [metadata.namespace, metadata.labels?.['release'], tag].join('/');
}
