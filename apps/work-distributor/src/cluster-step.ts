import { setImmediate } from 'node:timers/promises';
import { RETRY_ANNOTATION } from '@keelson/api-keelson';
import type { ManagedCluster } from '@keelson/api-ocm';
import type { WorkStep } from '@keelson/manifestwork';
import { type ClusterStep, nextStep } from '@keelson/rollout';
import type { RuntimeContext } from '@keelson/tasks';
import type { Memo } from './memory.ts';
import type { Service } from './service.ts';
import { bundleKey, passKey, releaseKey } from './state.ts';

export function hasWrites(step: WorkStep): boolean {
  return step.apply.length + step.delete.length > 0;
}

/**
 * How a cluster stands with the current revision, and what to write next. It is worked out again
 * only when something about that cluster has changed, so a big fleet does not slow a small change.
 */
export async function stepFor(
  { applier, settings: { manifestLimit } }: Service,
  cluster: ManagedCluster,
  context: RuntimeContext,
): Promise<Memo<ClusterStep>> {
  const bundle = context.state.get(bundleKey);
  const release = context.state.get(releaseKey);
  const pass = context.state.get(passKey);
  const { name: namespace, resourceVersion } = cluster.metadata;
  const works = pass.works.get(namespace) ?? [];
  const row = pass.rows.get(namespace);
  const passed = row?.revision === release.revision && row.passed === true;
  const inputs = [
    passed,
    release.revision,
    bundle.metadata.generation,
    bundle.metadata.annotations?.[RETRY_ANNOTATION],
    resourceVersion,
    ...works.map(({ metadata }) => `${metadata.name}@${metadata.resourceVersion}`),
  ].join();

  const memory = pass.memory.of(namespace);
  if (memory.step?.inputs === inputs) return memory.step;
  // After a restart this runs for every cluster, and the Lease must still be renewed.
  await setImmediate(undefined, { signal: context.signal });
  const result = await nextStep({
    release,
    bundle,
    cluster,
    works,
    manifestLimit,
    passed,
    readWork: (name) => applier.read({ metadata: { namespace, name } }, context),
  });
  memory.step = { inputs, result };
  return memory.step;
}
