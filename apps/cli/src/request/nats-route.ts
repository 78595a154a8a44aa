import { type BusOptions, CallError, connectBus, runPipeline } from '@keelson/bus';
import type { Order, Route } from './route.ts';

/** Calls the controller on a cluster, with no kubeconfig. */
export async function natsRoute(
  order: Order,
  cluster: string,
  options: BusOptions,
): Promise<Route> {
  const { namespace, key, spec, labels } = order;
  if (!namespace) throw new Error('--to-cluster needs --namespace: one that the controller allows');
  const bus = await connectBus(options);
  return {
    poll: async (started, signal) => ({
      ...(await bus.call(
        runPipeline,
        { key, spec, labels, started },
        { cluster, namespace, signal },
      )),
      namespace,
    }),
    isTransient: (error) =>
      error instanceof CallError && error.reason !== 'Refused' && error.reason !== 'Invalid',
    mayHaveCreated: (error) => error instanceof CallError && error.inDoubt,
    close: () => bus.close(),
  };
}
