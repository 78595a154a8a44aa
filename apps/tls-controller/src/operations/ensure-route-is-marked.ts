import { reconciledKey } from '@keelson/operator';
import { action, fromKey, type Task } from '@keelson/tasks';
import { markingOf } from '../decisions/affected.ts';
import { isRoute } from '../graph/nodes.ts';
import type { Service } from '../service.ts';

/** Says in a route's status which policies affect it. */
export function ensureRouteIsMarked({ watched, marker }: Service): Task {
  const mark = fromKey(reconciledKey, async (id, context) => {
    const route = watched.graph.get(id);
    if (route && isRoute(route)) await marker.write(markingOf(watched.facts(), route), context);
  });
  return action('ensureRouteIsMarked', mark);
}
