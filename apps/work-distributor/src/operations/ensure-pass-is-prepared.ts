import { keyOf } from '@keelson/kube';
import { isTerminating } from '@keelson/manifestwork';
import { bundleLabelOf } from '@keelson/rollout';
import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { BundleMemory } from '../memory.ts';
import type { Service } from '../service.ts';
import { bundleKey, passKey } from '../state.ts';
import * as views from '../views.ts';

/** Takes one snapshot of the clusters and the bundle's works, for all later steps to agree on. */
export function ensurePassIsPrepared({ hub: { loader }, memories }: Service): Task {
  return operation('ensurePassIsPrepared', async (context) => {
    const { metadata, status = {} } = context.state.get(bundleKey);
    const memory = memories.get(keyOf(metadata)) ?? new BundleMemory();
    memories.set(keyOf(metadata), memory);

    const listed = await loader.list(views.clusters, context);
    const clusters = new Map(listed.map((cluster) => [cluster.metadata.name, cluster]));
    const cached = await loader.lookup(views.works, 'bundle', bundleLabelOf(metadata), context);
    const works = new Map<string, views.Work[]>();
    for (const work of cached) {
      const cluster = work.metadata.namespace;
      // With the ManagedCluster gone, no agent will ever release this work.
      if (isTerminating(work) && !clusters.has(cluster)) continue;
      works.set(cluster, [...(works.get(cluster) ?? []), work]);
    }

    const rows = new Map(status.clusters?.map((row) => [row.name, row]));
    memory.keepOnly(new Set([...rows.keys(), ...works.keys()]));
    context.state.set(passKey, { memory, clusters, works, status, rows, wakeAtMs: Infinity });
    return continueProcessing();
  });
}
