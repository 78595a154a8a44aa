import { ConfigMap, Secret } from '@keelson/apis/core';
import { WorkBundle } from '@keelson/apis/keelson';
import {
  ManagedCluster,
  ManagedClusterSet,
  ManagedClusterSetBinding,
  ManifestWork,
  Placement,
  PLACEMENT_LABEL,
  PlacementDecision,
} from '@keelson/apis/ocm';
import type { Client, ObjectRef } from '@keelson/kube';
import { BUNDLE_LABEL, bundleKey, selectTargets, type Source } from '@keelson/manifests';

/** Works are large. */
const WORKS_PER_PAGE = 10;

export interface Fleet {
  readonly selected: readonly ManagedCluster[];
  /** Clusters that have the bundle now, and would lose it. */
  readonly deselected: readonly string[];
  /** The revision that each cluster has been Ready with. */
  readonly passed: ReadonlyMap<string, string | undefined>;
}

export async function fleetOf(client: Client, { metadata, spec }: WorkBundle): Promise<Fleet> {
  const { namespace } = metadata;
  const name = spec.targets.placementRef?.name;
  const [clusters, sets, bindings, current, placement, decisions] = await Promise.all([
    client.list(ManagedCluster),
    client.list(ManagedClusterSet),
    client.list(ManagedClusterSetBinding, { namespace }),
    client.get(WorkBundle, metadata),
    name ? client.get(Placement, { namespace, name }) : undefined,
    name
      ? client.list(PlacementDecision, {
          namespace,
          selector: { matchLabels: { [PLACEMENT_LABEL]: name } },
        })
      : [],
  ]);
  const { targets } = selectTargets(spec.targets, {
    clusters,
    sets,
    bindings,
    placement,
    decisions,
  });
  const names = new Set(targets.map(({ cluster }) => cluster.metadata.name));
  const rows = current?.status?.clusters ?? [];
  return {
    passed: new Map(rows.filter((row) => row.passed).map((row) => [row.name, row.revision])),
    selected: targets.map(({ cluster }) => cluster),
    deselected: rows.map((row) => row.name).filter((row) => !names.has(row)),
  };
}

export function worksOn(
  client: Client,
  bundle: WorkBundle,
  cluster: string,
): Promise<ManifestWork[]> {
  const selector = { matchLabels: { [BUNDLE_LABEL]: bundleKey(bundle.metadata) } };
  return client.list(ManifestWork, { namespace: cluster, selector, pageSize: WORKS_PER_PAGE });
}

export function sourceOn(
  client: Client,
  kind: Source['kind'],
  ref: ObjectRef,
): Promise<Source | undefined> {
  return kind === 'Secret' ? client.get(Secret, ref) : client.get(ConfigMap, ref);
}
