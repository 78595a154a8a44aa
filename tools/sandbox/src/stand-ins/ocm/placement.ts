import {
  DECISION_GROUP_INDEX_LABEL,
  DECISION_GROUP_NAME_LABEL,
  ManagedCluster,
  ManagedClusterSet,
  ManagedClusterSetBinding,
  Placement,
  PLACEMENT_LABEL,
  PlacementDecision,
} from '@keelson/api-ocm';
import { isConditionTrue, setCondition, type Stored, updateStatus } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import { chunks, decide, type DecisionGroup } from './selection.ts';

const CLUSTERS_PER_DECISION = 100;
const TOLERATION_POLL_MS = 250;

/** A stand-in for OCM's placement controller. */
export async function startPlacement(hub: SandboxCluster): Promise<void> {
  let wake = (): void => undefined;
  const changed = (): void => wake();
  const options = { onDelete: changed };
  const [clusters, sets, bindings] = await Promise.all([
    hub.react('placement', ManagedCluster, changed, options),
    hub.react('placement', ManagedClusterSet, changed, options),
    hub.react('placement', ManagedClusterSetBinding, changed, options),
  ]);

  const placements = await hub.react('placement', Placement, async (placement) => {
    const { namespace, name, deletionTimestamp } = placement.metadata;
    if (deletionTimestamp) return undefined;
    const bound = bindings
      .objects()
      .filter(({ metadata }) => metadata.namespace === namespace)
      .filter(({ status }) => isConditionTrue(status?.conditions, 'Bound'))
      .map(({ spec }) => spec.clusterSet);
    const labelSelector = `${PLACEMENT_LABEL}=${name}`;
    const existing = await hub.list(PlacementDecision, { namespace, labelSelector });
    const before = existing.flatMap(({ status }) => status?.decisions ?? []);
    const groups = decide(
      placement,
      sets.objects().filter(({ metadata }) => bound.includes(metadata.name)),
      clusters.objects(),
      new Set(before.map(({ clusterName }) => clusterName)),
    );
    await publish(hub, placement, groups, existing);
    const expires = placement.spec.tolerations?.some((each) => each.tolerationSeconds);
    return expires ? TOLERATION_POLL_MS : undefined;
  });
  wake = () => placements.wake();
  wake();
}

/** One decision at a time and the Placement last, so a cluster can briefly be in none, or in two. */
async function publish(
  hub: SandboxCluster,
  placement: Stored<Placement>,
  groups: DecisionGroup[],
  existing: PlacementDecision[],
): Promise<void> {
  const written: string[] = [];
  const decisionGroups: NonNullable<Placement['status']>['decisionGroups'] = [];
  for (const [index, { name, clusters }] of groups.entries()) {
    const first = written.length;
    for (const part of clusters.length > 0 ? chunks(clusters, CLUSTERS_PER_DECISION) : [[]]) {
      const decisionName = `${placement.metadata.name}-decision-${written.length + 1}`;
      await writeDecision(hub, placement, decisionName, { index, name, clusters: part });
      written.push(decisionName);
    }
    decisionGroups.push({
      decisionGroupIndex: index,
      decisionGroupName: name,
      decisions: written.slice(first),
      clusterCount: clusters.length,
    });
  }
  for (const { metadata } of existing) {
    if (!written.includes(metadata.name)) await hub.delete(PlacementDecision, metadata);
  }

  const count = groups.flatMap(({ clusters }) => clusters).length;
  const satisfied = count >= (placement.spec.numberOfClusters ?? 1);
  const shortfall = count === 0 ? 'NoManagedClusterMatched' : 'NotAllDecisionsScheduled';
  await updateStatus(hub.client, Placement, placement, (draft) => {
    const conditions = setCondition(draft.status?.conditions, {
      type: 'PlacementSatisfied',
      status: satisfied ? 'True' : 'False',
      reason: satisfied ? 'AllDecisionsScheduled' : shortfall,
      message: `${count} clusters are selected`,
    });
    draft.status = { numberOfSelectedClusters: count, decisionGroups, conditions };
  });
}

async function writeDecision(
  hub: SandboxCluster,
  { apiVersion, kind, metadata }: Stored<Placement>,
  name: string,
  group: DecisionGroup & { index: number },
): Promise<void> {
  const decision = await hub.apply<PlacementDecision>({
    apiVersion,
    kind: 'PlacementDecision',
    metadata: {
      name,
      namespace: metadata.namespace,
      labels: {
        [PLACEMENT_LABEL]: metadata.name,
        [DECISION_GROUP_INDEX_LABEL]: String(group.index),
        [DECISION_GROUP_NAME_LABEL]: group.name,
      },
      ownerReferences: [
        { apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true },
      ],
    },
  });
  await updateStatus(hub.client, PlacementDecision, decision, (draft) => {
    draft.status = {
      decisions: group.clusters.map((clusterName) => ({ clusterName, reason: '' })),
    };
  });
}
