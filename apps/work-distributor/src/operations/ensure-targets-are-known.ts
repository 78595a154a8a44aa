import { MAX_CLUSTERS } from '@keelson/api-keelson';
import { keyOf } from '@keelson/kube';
import { type Inventory, type Selection, selectTargets, TargetError } from '@keelson/rollout';
import { continueProcessing, operation, type RuntimeContext, type Task } from '@keelson/tasks';
import { presenceOf, rosterOf } from '../decisions/roster.ts';
import type { Service } from '../service.ts';
import { bundleKey, passKey, rosterKey } from '../state.ts';
import * as views from '../views.ts';
import { stall } from '../write-status.ts';

/** Finds the clusters that should have the bundle, and those that should lose it. */
export function ensureTargetsAreKnown(service: Service): Task {
  return operation('ensureTargetsAreKnown', async (context) => {
    const { targets } = context.state.get(bundleKey).spec;
    const pass = context.state.get(passKey);
    let selection: Selection;
    try {
      selection = selectTargets(targets, await loadInventory(service, context));
    } catch (error) {
      if (error instanceof TargetError) return stall(service, error, context);
      throw error;
    }

    const roster = rosterOf({
      selection,
      byPlacement: targets.placementRef !== undefined,
      rows: [...pass.rows.values()],
      holders: new Set(pass.works.keys()),
      presenceOf: (name) => presenceOf(pass.clusters.get(name)),
    });
    const everyone = [...roster.members, ...roster.leavers];
    if (everyone.length > MAX_CLUSTERS) {
      const message = `A bundle serves at most ${MAX_CLUSTERS} clusters, not ${everyone.length}: divide them among several bundles`;
      return stall(service, { reason: 'TooManyClusters', message }, context);
    }
    pass.rows.clear();
    for (const { row } of everyone) pass.rows.set(row.name, row);
    context.state.set(rosterKey, { ...roster, settled: selection.settled });
    return continueProcessing();
  });
}

async function loadInventory(
  { hub: { loader } }: Service,
  context: RuntimeContext,
): Promise<Inventory> {
  const { metadata, spec } = context.state.get(bundleKey);
  const { namespace } = metadata;
  const inventory = {
    clusters: [...context.state.get(passKey).clusters.values()],
    sets: await loader.list(views.clusterSets, context),
    bindings: await loader.lookup(views.bindings, 'namespace', namespace, context),
  };
  if (!spec.targets.placementRef) return inventory;
  const placement = keyOf({ namespace, name: spec.targets.placementRef.name });
  return {
    ...inventory,
    placement: await loader.get(views.placements, placement, context),
    decisions: await loader.lookup(views.decisions, 'placement', placement, context),
  };
}
