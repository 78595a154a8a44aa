import { WorkBundle } from '@keelson/api-keelson';
import {
  ManagedCluster,
  ManagedClusterSet,
  ManagedClusterSetBinding,
  ManifestWork,
  Placement,
  PLACEMENT_LABEL,
  PlacementDecision,
} from '@keelson/api-ocm';
import type { Client } from '@keelson/kube';
import { BUNDLE_LABEL, bundleLabelOf, mayBeOverlooked, selectTargets } from '@keelson/rollout';

/** Works are large. */
const WORKS_PER_PAGE = 10;

export interface Member {
  readonly name: string;
  /** Not set for a cluster that has the bundle now, and would lose it. */
  readonly cluster?: ManagedCluster;
  /** The revision that it has been Ready with. */
  readonly passed?: string | undefined;
}

export async function fleetOf(client: Client, { metadata, spec }: WorkBundle): Promise<Member[]> {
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
  const inventory = { clusters, sets, bindings, placement, decisions };
  const selection = selectTargets(spec.targets, inventory);
  const members = new Map<string, Member>(
    selection.targets.map(({ cluster }) => [
      cluster.metadata.name,
      { name: cluster.metadata.name, cluster },
    ]),
  );
  const leaving = new Set(
    clusters.filter((each) => each.metadata.deletionTimestamp).map((each) => each.metadata.name),
  );
  for (const row of current?.status?.clusters ?? []) {
    const cluster = selection.allowed.get(row.name);
    const stays =
      cluster &&
      (members.has(row.name) ||
        mayBeOverlooked(row, cluster, { byPlacement: name !== undefined, selection }));
    if (stays)
      members.set(row.name, {
        name: row.name,
        cluster,
        passed: row.passed ? row.revision : undefined,
      });
    else if (!leaving.has(row.name)) members.set(row.name, { name: row.name });
  }
  return [...members.values()];
}

export function worksOn(
  client: Client,
  bundle: WorkBundle,
  cluster: string,
): Promise<ManifestWork[]> {
  const selector = { matchLabels: { [BUNDLE_LABEL]: bundleLabelOf(bundle.metadata) } };
  return client.list(ManifestWork, { namespace: cluster, selector, pageSize: WORKS_PER_PAGE });
}
