import type { Certificate } from '@keelson/api-cert-manager';
import { keyOf, type Stored } from '@keelson/kube';
import type { RuntimeContext } from '@keelson/tasks';
import { planCertificates } from './decisions/certificate-plan.ts';
import { ownerOf } from './decisions/ownership.ts';
import { listenerCertificate } from './graph/links.ts';
import { idOf } from './graph/nodes.ts';
import { scopesAround } from './graph/scope.ts';
import { Snapshot } from './graph/snapshot.ts';
import type { Policy } from './policy-groups.ts';
import type { Service } from './service.ts';
import { planKey, scopeKey } from './state.ts';

/** Those of the plan's orphans that live reads bear out: a lagging watch must not cost one. */
export async function confirmOrphans(
  { cluster, watched }: Service,
  context: RuntimeContext,
): Promise<Stored<Certificate>[]> {
  const scope = context.state.get(scopeKey);
  const { orphans, wanted } = context.state.get(planKey);
  const snapshot = new Snapshot(watched.facts(), scope, cluster.loader, context);
  const { facts } = snapshot;

  const filled = new Set(wanted.map(({ certificate }) => secretOf(certificate)));
  const candidates = scope.certificates
    .filter(({ object }) => orphans.includes(object))
    .map((node) => ({
      orphan: node.object,
      // A Secret that a listener names and no policy fills may have one that we have yet to hear of.
      users: filled.has(secretOf(node.object))
        ? []
        : facts.graph.parents(node, listenerCertificate),
    }));

  const owners = new Map<string, Policy | undefined>();
  const released = new Set<Certificate>();
  const namespaces = new Set<string>();
  for (const { orphan, users } of candidates) {
    const ref = ownerOf(orphan);
    if (!ref) continue;
    const id = idOf(ref.group.kind, ref);
    if (!owners.has(id)) owners.set(id, await snapshot.refreshPolicy(ref.group.kind, ref));
    const owner = owners.get(id)?.metadata;
    // `kubectl delete --cascade=orphan` asks for the policy's Certificates to stay.
    if (owner?.finalizers?.includes('orphan')) released.add(orphan);
    // Lists are dear, and in vain once the owner has gone: the garbage collector then deletes it.
    if (!owner || owner.deletionTimestamp) continue;
    for (const { object } of users) namespaces.add(object.metadata.namespace);
  }
  for (const namespace of namespaces) await snapshot.refreshNamespace(namespace);

  const stillOrphans = new Set(
    scopesAround(facts.graph, scope.certificates).flatMap(
      (each) => planCertificates(facts, each).orphans,
    ),
  );
  return orphans.filter((orphan) => stillOrphans.has(orphan) && !released.has(orphan));
}

function secretOf({ metadata, spec }: Certificate): string {
  return keyOf({ namespace: metadata.namespace, name: spec.secretName });
}
