import type { ReadinessGate } from '@keelson/api-keelson';
import type { Manifest } from '@keelson/api-ocm';
import { groupKindOf, idOf, type ManifestId } from '@keelson/manifestwork';
import * as z from 'zod';
import { fieldAt, listAt, withField } from './fields.ts';
import type { Relations } from './health/rule.ts';
import { podSpecPathOf } from './pod-spec.ts';

export const HPA = 'autoscaling/HorizontalPodAutoscaler';
const SCALED_OBJECT = 'keda.sh/ScaledObject';

/** Looks through a bundle once, and then says what it holds for each of its objects. */
export function relationsIn(
  manifests: readonly Manifest[],
  gates: readonly ReadinessGate[],
): (manifest: Manifest) => Relations {
  const autoscaled = targetsOf(manifests, [HPA, SCALED_OBJECT]);
  const mounted = new Set(manifests.flatMap(claimsMountedBy));
  const bindingModes = new Map<unknown, unknown>(
    manifests
      .filter((manifest) => groupKindOf(idOf(manifest)) === 'storage.k8s.io/StorageClass')
      .map(({ metadata, volumeBindingMode }) => [metadata.name, volumeBindingMode ?? 'Immediate']),
  );
  return (manifest) => {
    const id = idOf(manifest);
    const { kind, metadata } = manifest;
    const isGated = (gate: ReadinessGate): boolean =>
      gate.kind === kind && gate.namespace === metadata.namespace && gate.name === metadata.name;
    if (gates.some(isGated)) return { gated: true };
    if (groupKindOf(id) !== '/PersistentVolumeClaim') return { autoscaled: autoscaled.has(id) };
    const storageClass = fieldAt(manifest, 'spec', 'storageClassName');
    if (storageClass === '' || fieldAt(manifest, 'spec', 'volumeName')) return {};
    // A stock agent may not read a cluster's storage classes, so a consumer has to be sign enough.
    const mode = bindingModes.get(storageClass);
    return { awaitsConsumer: mode ? mode === 'WaitForFirstConsumer' : mounted.has(id) };
  };
}

/** KEDA's defaults. A HorizontalPodAutoscaler has none. */
const SCALED_BY_DEFAULT = { apiVersion: 'apps/v1', kind: 'Deployment' };
const targetSchema = z.object({ apiVersion: z.string(), kind: z.string(), name: z.string() });

/** The workloads that the autoscalers of these kinds scale. */
export function targetsOf(manifests: readonly Manifest[], kinds: string[]): Set<ManifestId> {
  const targets = manifests.flatMap((manifest) => {
    const groupKind = groupKindOf(idOf(manifest));
    if (!kinds.includes(groupKind)) return [];
    const target = targetSchema.safeParse({
      ...(groupKind === SCALED_OBJECT && SCALED_BY_DEFAULT),
      ...(fieldAt(manifest, 'spec', 'scaleTargetRef') as object | undefined),
    }).data;
    const { namespace } = manifest.metadata;
    return target ? idOf({ ...target, metadata: { namespace, name: target.name } }) : [];
  });
  return new Set(targets);
}

/** The agent would set the count back every few minutes. 0 stays: it turns the autoscaler off. */
export function withoutReplicas(workload: Manifest): Manifest {
  const path = ['spec', 'replicas'];
  return fieldAt(workload, ...path) ? withField(workload, path, undefined) : workload;
}

function claimsMountedBy(manifest: Manifest): ManifestId[] {
  const path = podSpecPathOf(manifest);
  const { namespace } = manifest.metadata;
  return (path ? listAt(manifest, ...path, 'volumes') : []).flatMap((volume) => {
    const name = fieldAt(volume, 'persistentVolumeClaim', 'claimName');
    if (typeof name !== 'string') return [];
    return idOf({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { namespace, name } });
  });
}
