import type { Certificate } from '@keelson/api-cert-manager';
import type { Stored } from '@keelson/kube';
import type { RuntimeContext } from '@keelson/tasks';
import { planCertificates } from './decisions/certificate-plan.ts';
import { owningPolicy } from './decisions/ownership.ts';
import { listenerCertificate } from './graph/links.ts';
import { scopesAround } from './graph/scope.ts';
import { Snapshot } from './graph/snapshot.ts';
import type { Service } from './service.ts';
import { planKey, scopeKey } from './state.ts';

/** Those of the plan's orphans that live reads bear out: a lagging watch must not cost one. */
export async function confirmOrphans(
  { cluster, watched }: Service,
  context: RuntimeContext,
): Promise<Stored<Certificate>[]> {
  const scope = context.state.get(scopeKey);
  const { orphans, wanted } = context.state.get(planKey);
  const namespace = orphans[0]?.metadata.namespace;
  const snapshot = new Snapshot(watched.graph, [scope], cluster.loader, context);
  const { graph } = snapshot;

  // A Secret that a listener names and no policy fills may have a policy that we have yet to hear of.
  const filled = new Set(wanted.map(({ certificate }) => certificate.spec.secretName));
  const stillUsed = scope.certificates
    .filter((node) => graph.parents(node, listenerCertificate).length > 0)
    .map(({ object }) => object)
    .filter((each) => orphans.includes(each) && !filled.has(each.spec.secretName));

  const ownerOf = (orphan: Certificate): string => owningPolicy(orphan)?.name ?? '';
  const living = new Set<string>();
  const releasing = new Set<string>();
  for (const name of new Set(orphans.map(ownerOf))) {
    const owner = await snapshot.refreshPolicy({ namespace, name });
    if (owner && !owner.metadata.deletionTimestamp) living.add(name);
    // `kubectl delete --cascade=orphan` asks for the policy's Certificates to stay.
    if (owner?.metadata.finalizers?.includes('orphan')) releasing.add(name);
  }
  // Lists are dear, and in vain once the owner has gone: the garbage collector then deletes it.
  if (stillUsed.some((orphan) => living.has(ownerOf(orphan)))) {
    await snapshot.refreshNamespace(namespace);
  }

  const stillOrphans = new Set(
    scopesAround(graph, scope.certificates).flatMap(
      (each) => planCertificates({ graph, missing: [] }, each).orphans,
    ),
  );
  return orphans.filter((orphan) => stillOrphans.has(orphan) && !releasing.has(ownerOf(orphan)));
}
