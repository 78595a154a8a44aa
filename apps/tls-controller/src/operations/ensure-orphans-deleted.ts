import { Certificate } from '@keelson/apis/cert-manager';
import { keyOf, type Stored } from '@keelson/kube';
import {
  continueProcessing,
  mergeOutcomes,
  operation,
  requeue,
  type RuntimeContext,
  type Task,
} from '@keelson/tasks';
import { planCertificates } from '../decisions/certificate-plan.ts';
import { owningPolicy } from '../decisions/ownership.ts';
import { scopesAround } from '../graph/scope.ts';
import { Snapshot } from '../graph/snapshot.ts';
import { attemptEach, planKey, scopeKey, type Dependencies } from './pass.ts';

/** Deletes our Certificates that no listener needs. One that cannot be deleted holds up no other. */
export function ensureOrphansDeleted(dependencies: Dependencies): Task {
  return operation('ensure orphans deleted', async (context) => {
    const { orphans } = context.state.get(planKey);
    if (orphans.length === 0) return continueProcessing();

    const confirmed = await confirm(orphans, dependencies, context);
    const outcome = await attemptEach(confirmed, async ({ metadata }) => {
      const target = { ...metadata, unchangedSince: metadata.resourceVersion };
      await dependencies.cluster.client.delete(Certificate, target, context);
      context.logger.info({ certificate: keyOf(metadata) }, 'Deleted a Certificate');
    });
    return confirmed.length < orphans.length ? mergeOutcomes([outcome, requeue()]) : outcome;
  });
}

/** Plans again with their owners read live, so that a lagging watch never costs a Certificate. */
async function confirm(
  orphans: readonly Stored<Certificate>[],
  { cluster, watched }: Dependencies,
  context: RuntimeContext,
): Promise<Stored<Certificate>[]> {
  const scope = context.state.get(scopeKey);
  const snapshot = new Snapshot(watched.graph, [scope], cluster.loader, context);
  const ownerOf = (orphan: Certificate): string => owningPolicy(orphan)?.name ?? '';
  const namespace = orphans[0]?.metadata.namespace;

  // `kubectl delete --cascade=orphan` asks for the policy's Certificates to stay.
  const releasing = new Set<string>();
  for (const name of new Set(orphans.map(ownerOf))) {
    const owner = await snapshot.refreshPolicy({ namespace, name });
    if (owner?.metadata.finalizers?.includes('orphan')) releasing.add(name);
  }

  const { graph } = snapshot;
  const stillOrphans = new Set(
    scopesAround(graph, scope.certificates).flatMap(
      (each) => planCertificates({ graph, missing: [] }, each).orphans,
    ),
  );
  return orphans.filter((orphan) => stillOrphans.has(orphan) && !releasing.has(ownerOf(orphan)));
}
