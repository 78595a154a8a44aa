import type { Manifest } from '@keelson/api-ocm';
import { groupKindOf, idOf, type ManifestId } from '@keelson/manifestwork';
import * as z from 'zod';

const autoscalerSchema = z.object({
  scaleTargetRef: z.object({ apiVersion: z.string(), kind: z.string(), name: z.string() }),
});

/** The workloads that a HorizontalPodAutoscaler among these manifests scales. */
export function autoscaledIn(manifests: readonly Manifest[]): Set<ManifestId> {
  const targets = manifests
    .filter((manifest) => groupKindOf(idOf(manifest)) === 'autoscaling/HorizontalPodAutoscaler')
    .flatMap(({ metadata: { namespace }, spec }) => {
      const target = autoscalerSchema.safeParse(spec).data?.scaleTargetRef;
      return target ? idOf({ ...target, metadata: { namespace, name: target.name } }) : [];
    });
  return new Set(targets);
}

/** The agent would set the count back every few minutes. 0 stays: it turns the autoscaler off. */
export function withoutReplicas(workload: Manifest): Manifest {
  const { replicas, ...spec } = Object(workload.spec) as Record<string, unknown>;
  return replicas ? { ...workload, spec } : workload;
}
