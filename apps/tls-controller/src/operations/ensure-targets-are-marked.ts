import { tryEach } from '@keelson/operator';
import { action, fromKey, type Task } from '@keelson/tasks';
import type { Service } from '../service.ts';
import { planKey } from '../state.ts';

/** Says in the status of Gateways, ListenerSets and their listeners which policies affect them. */
export function ensureTargetsAreMarked({ marker }: Service): Task {
  return action(
    'ensureTargetsAreMarked',
    fromKey(planKey, ({ markings }, context) =>
      tryEach(markings, (marking) => marker.write(marking, context)),
    ),
  );
}
