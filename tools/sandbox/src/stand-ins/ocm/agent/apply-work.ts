import {
  AppliedManifestWork,
  type Manifest,
  type ManifestStatus,
  type ManifestWork,
} from '@keelson/api-ocm';
import { groupOf, isConditionTrue, setCondition, type Stored } from '@keelson/kube';
import { applyManifest } from './apply-manifest.ts';
import { NotAllowed } from './executor.ts';
import { type Address, type ManagedObjects, refusalOf } from './managed-objects.ts';
import type { Tracked } from './prune.ts';

export type WorkStatus = NonNullable<ManifestWork['status']>;
type ResourceMeta = ManifestStatus['resourceMeta'];

const SOONEST_FIRST = ['WithBackoff', 'AfterAMinute', 'AtResync'] as const;
type Retry = (typeof SOONEST_FIRST)[number];

export interface Outcome {
  readonly status: WorkStatus;
  /** The objects that exist, or nothing if one cannot be looked up, which stalls pruning. */
  readonly tracked: Tracked[] | undefined;
  /** When the agent tries again what has failed, unless the work changes first. */
  readonly retry: Retry;
}

const RANKS = [
  'Namespace CustomResourceDefinition PriorityClass StorageClass PersistentVolume',
  'ClusterRole ClusterRoleBinding Role RoleBinding',
  'ServiceAccount NetworkPolicy ResourceQuota LimitRange PodDisruptionBudget',
  'Secret ConfigMap PersistentVolumeClaim',
  'Service',
  'Pod ReplicaSet Deployment StatefulSet DaemonSet Job CronJob HorizontalPodAutoscaler',
  'APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicy',
].map((kinds) => kinds.split(' '));

function rankOf({ kind }: Manifest): number {
  const rank = RANKS.findIndex((kinds) => kinds.includes(kind));
  return rank < 0 ? RANKS.length : rank;
}

export function addressOf(meta: ResourceMeta): Address | undefined {
  const { group, version = '', resource, namespace, name = '' } = meta;
  return resource ? { group, version, resource, namespace, name } : undefined;
}

/** Applies every manifest in rank order. It waits for none, and one failure stops no other. */
export async function applyWork(
  objects: ManagedObjects,
  { metadata, spec, status }: ManifestWork,
  { metadata: { name, uid } }: Stored<AppliedManifestWork>,
): Promise<Outcome> {
  const owner = {
    apiVersion: AppliedManifestWork.apiVersion,
    kind: 'AppliedManifestWork',
    name,
    uid,
  };
  const applied = (error: string | undefined): Parameters<typeof setCondition>[1] => ({
    type: 'Applied',
    status: error ? 'False' : 'True',
    reason: error ? 'AppliedManifestFailed' : 'AppliedManifestComplete',
    message: error ? `Failed to apply manifest: ${error}` : 'Apply manifest complete',
    observedGeneration: metadata.generation,
  });
  const ordered = [...(spec.workload?.manifests ?? []).entries()].sort(
    ([, a], [, b]) => rankOf(a) - rankOf(b),
  );
  // Kinds are looked up before anything is applied, so a CRD in this work comes too late for them.
  const resolved = [];
  for (const [ordinal, manifest] of ordered) {
    resolved.push({ manifest, ...(await resolve(objects, manifest, ordinal)) });
  }

  const entries: ManifestStatus[] = [];
  const tracked: Tracked[] = [];
  const retries = new Set<Retry>();
  let allKnown = resolved.every(({ resourceMeta }) => resourceMeta.resource);
  for (const { manifest, resourceMeta, problem } of resolved) {
    const earlier = status?.resourceStatus?.manifests?.find((entry) =>
      isSameObject(entry.resourceMeta, resourceMeta),
    );
    const address = addressOf(resourceMeta);
    let error = problem;
    if (problem) retries.add('WithBackoff');
    if (address && !problem) {
      let live;
      try {
        if (!isConditionTrue(earlier?.conditions, 'Complete')) {
          live = await applyManifest({ objects, spec, owner, address, manifest });
        }
      } catch (cause) {
        error = refusalOf(cause);
        retries.add(retryOf(cause));
      }
      live ??= await objects.get(address).catch(() => void (allKnown = false));
      if (live) tracked.push({ ...address, uid: live.metadata.uid });
    }
    // The old feedback stays, and still describes the object as it was before this apply.
    entries[resourceMeta.ordinal] = {
      resourceMeta,
      statusFeedback: earlier?.statusFeedback ?? {},
      conditions: setCondition(earlier?.conditions, applied(error)),
    };
  }

  const complete = entries.every((entry) => isConditionTrue(entry.conditions, 'Applied'));
  const conditions = setCondition(status?.conditions, {
    type: 'Applied',
    status: complete ? 'True' : 'False',
    reason: complete ? 'AppliedManifestWorkComplete' : 'AppliedManifestWorkFailed',
    message: complete ? 'Apply manifest work complete' : 'Failed to apply manifest work',
    observedGeneration: metadata.generation,
  });
  return {
    status: { conditions, resourceStatus: { manifests: entries } },
    tracked: allKnown ? tracked : undefined,
    retry: SOONEST_FIRST.find((retry) => retries.has(retry)) ?? 'AtResync',
  };
}

function retryOf(error: unknown): Retry {
  if (error instanceof NotAllowed) return 'AfterAMinute';
  // Another manager owns a field, and trying again would not change that.
  return refusalOf(error).startsWith('Apply failed with') ? 'AtResync' : 'WithBackoff';
}

async function resolve(
  objects: ManagedObjects,
  manifest: Manifest,
  ordinal: number,
): Promise<{ resourceMeta: ResourceMeta; problem: string | undefined }> {
  const { apiVersion, kind, metadata } = manifest;
  const served = await objects.cluster.discovery.find(manifest);
  const namespace = served?.namespaced === false ? '' : (metadata.namespace ?? '');
  const resourceMeta = {
    ordinal,
    group: groupOf(apiVersion),
    version: apiVersion.slice(apiVersion.indexOf('/') + 1),
    kind,
    resource: served?.plural ?? '',
    namespace,
    name: metadata.name,
  };
  if (!served)
    return { resourceMeta, problem: `the server doesn't have a resource type "${kind}"` };
  const homeless = served.namespaced && !namespace;
  const problem = 'the server does not allow this method on the requested resource';
  return { resourceMeta, problem: homeless ? problem : undefined };
}

function isSameObject(a: ResourceMeta, b: ResourceMeta): boolean {
  const fields = ['group', 'version', 'kind', 'resource', 'namespace', 'name'] as const;
  return fields.every((field) => a[field] === b[field]);
}
