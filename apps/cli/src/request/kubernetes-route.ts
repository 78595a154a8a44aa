import { InternalRequest, messageOf, phaseOf, wasEdited } from '@keelson/api-konflux';
import { ApiError, ConnectionError, isAlreadyExists, jsonEqual, shortHash } from '@keelson/kube';
import { type ClusterOptions, openCluster } from '../open-cluster.ts';
import type { Order, Route } from './route.ts';

/** Creates an InternalRequest on the cluster that the controller watches. */
export function kubernetesRoute(order: Order, options: ClusterOptions): Route {
  const { client, namespace } = openCluster(options);
  // Not generateName: a create whose answer is lost must not run the pipeline twice.
  const name = `request-${shortHash(order.key, 20)}`;
  let hasSentCreate = false;

  const find = (signal: AbortSignal): Promise<InternalRequest | undefined> =>
    client.get(InternalRequest, { namespace, name }, { signal });

  async function create(signal: AbortSignal): Promise<InternalRequest | undefined> {
    const { apiVersion, kind } = InternalRequest;
    const metadata = { namespace, name, labels: order.labels };
    const request = { apiVersion, kind, metadata, spec: order.spec };
    hasSentCreate = true;
    try {
      return await client.create(InternalRequest, request, { signal });
    } catch (error) {
      if (isAlreadyExists(error)) return find(signal);
      throw error;
    }
  }

  return {
    async poll(started, signal) {
      // Reading first shows that the way works, while a failure still means that nothing was made.
      const request = (await find(signal)) ?? (started ? undefined : await create(signal));
      if (request && (!jsonEqual(request.spec, order.spec) || wasEdited(request))) {
        throw new Error(
          `${namespace}/${name} exists for this key with another spec: use a new --key, or delete it`,
        );
      }
      return {
        namespace,
        name,
        phase: request ? phaseOf(request) : 'Vanished',
        message: request ? messageOf(request) : '',
        results: request?.status?.results ?? {},
      };
    },
    isTransient: (error) =>
      error instanceof ConnectionError ||
      (error instanceof ApiError && (error.code === 429 || error.code >= 500)),
    mayHaveCreated: () => hasSentCreate,
    close: () => client.close(),
  };
}
