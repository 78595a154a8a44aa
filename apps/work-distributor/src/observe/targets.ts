import { keyOf } from '@keelson/kube';
import { type Targets, targetsOf } from '@keelson/rollout';
import { action, type RuntimeContext, type Task } from '@keelson/tasks';
import type { Service } from '../service.ts';
import { bundleKey, memoryKey, targetsKey } from '../state.ts';
import * as views from './views.ts';

/** Works out the bundle's targets, again only when its spec, a set or its Placement has changed. */
export function observeTargets({ hub }: Service): Task {
  const observe = ({ state }: RuntimeContext): Targets => {
    const { metadata, spec } = state.get(bundleKey);
    const { namespace, generation } = metadata;
    const memory = state.get(memoryKey);
    if (memory.selection && memory.selection.generation === generation)
      return memory.selection.targets;

    memory.selection = undefined;
    // With no wait between these reads, so that no change can come before the result is kept.
    const placement = keyOf({ namespace, name: spec.targets.placementRef?.name ?? '' });
    const targets = targetsOf(spec.targets, {
      sets: hub.cache(views.clusterSets).list(),
      bindings: hub.cache(views.bindings).lookup('namespace', namespace),
      placement: hub.cache(views.placements).get(placement),
      decisions: hub.cache(views.decisions).lookup('placement', placement),
    });
    memory.selection = { generation, targets };
    return targets;
  };
  return action('observeTargets', observe, { register: { key: targetsKey } });
}
