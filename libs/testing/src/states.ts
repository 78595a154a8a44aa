import { type StateEvent, watchBus } from '@keelson/bus';
import type { SandboxCluster } from './cluster.ts';

type Announced = StateEvent['resource'] & StateEvent['state'];

/** Every state that the bus has had for a namespace, in a list that grows until `beside` stops. */
export async function statesIn(beside: SandboxCluster, namespace: string): Promise<Announced[]> {
  const ignore = (): void => undefined;
  const watcher = await watchBus({ natsUrl: beside.natsUrl }, { info: ignore, warn: ignore });
  beside.onStop(() => watcher.close());
  const states: Announced[] = [];
  void watcher.tap(new Date(0), ({ resource, state }) => {
    if (resource.namespace === namespace) states.push({ ...resource, ...state });
  });
  return states;
}
