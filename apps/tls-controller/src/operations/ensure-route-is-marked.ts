import { GRPCRoute, HTTPRoute } from '@keelson/api-gateway';
import { jsonEqual } from '@keelson/kube';
import { reconciledKey } from '@keelson/operator';
import { continueProcessing, operation, stopProcessing, type Task } from '@keelson/tasks';
import { routeParents } from '../decisions/affected.ts';
import { isRoute } from '../graph/nodes.ts';
import type { Service } from '../service.ts';

/** Says in a route's status which policies affect it. */
export function ensureRouteIsMarked({ watched, watches }: Service): Task {
  return operation('ensureRouteIsMarked', async (context) => {
    const route = watched.graph.get(context.state.get(reconciledKey));
    if (!route || !isRoute(route)) return stopProcessing();

    const { object } = route;
    const parents = routeParents(watched, route, watches);
    if (jsonEqual(parents, object.status?.parents ?? [])) return continueProcessing();
    const kind = route.kind === 'HTTPRoute' ? HTTPRoute : GRPCRoute;
    await watched.writeStatus<HTTPRoute | GRPCRoute>(
      kind,
      object,
      { ...object.status, parents },
      context,
    );
    return continueProcessing();
  });
}
