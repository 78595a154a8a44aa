import { hash } from 'node:crypto';
import { InternalRequest, phaseOf } from '@keelson/apis/konflux';
import {
  ApiError,
  Client,
  ConnectionError,
  findCondition,
  isAlreadyExists,
  jsonEqual,
  loadConnection,
} from '@keelson/kube';
import type { Order, Route } from './route.ts';

export interface KubernetesOptions {
  readonly kubeconfig?: string | undefined;
  readonly context?: string | undefined;
}

/** Creates an InternalRequest on the cluster that the controller watches. */
export function kubernetesRoute(order: Order, { kubeconfig, context }: KubernetesOptions): Route {
  const connection = loadConnection({ path: kubeconfig, context });
  const client = new Client(connection);
  const namespace = order.namespace ?? connection.namespace ?? 'default';
  // Not generateName: a create whose answer is lost must not run the pipeline twice.
  const name = `request-${hash('sha256', order.key).slice(0, 20)}`;

  async function create(signal: AbortSignal): Promise<void> {
    const { apiVersion, kind } = InternalRequest;
    const metadata = { namespace, name, labels: order.labels };
    try {
      await client.create(
        InternalRequest,
        { apiVersion, kind, metadata, spec: order.spec },
        { signal },
      );
    } catch (error) {
      if (!isAlreadyExists(error)) throw error;
    }
  }

  return {
    async poll(started, signal) {
      if (!started) await create(signal);
      const request = await client.get(InternalRequest, { namespace, name }, { signal });
      if (request && !started && !jsonEqual(request.spec, order.spec)) {
        throw new Error(
          `${namespace}/${name} exists for this key with another spec: use a new --key, or delete it`,
        );
      }
      return {
        namespace,
        name,
        phase: request ? phaseOf(request) : 'Vanished',
        message: findCondition(request?.status?.conditions, 'Succeeded')?.message ?? '',
        results: request?.status?.results ?? {},
      };
    },
    isTransient: (error) =>
      error instanceof ConnectionError ||
      (error instanceof ApiError && (error.code === 429 || error.code >= 500)),
    close: () => client.close(),
  };
}
