import { Certificate } from '@keelson/api-cert-manager';
import { keyOf, type Stored } from '@keelson/kube';
import { deleteTask } from '@keelson/operator';
import {
  continueProcessing,
  mergeOutcomes,
  operation,
  requeue,
  runTask,
  type Task,
} from '@keelson/tasks';
import { confirmOrphans } from '../confirm-orphans.ts';
import type { Service } from '../service.ts';
import { planKey } from '../state.ts';

/** Deletes our Certificates that no listener needs. One that cannot be deleted holds up no other. */
export function ensureOrphansAreDeleted(service: Service): Task {
  return operation('ensureOrphansAreDeleted', async (context) => {
    const { orphans } = context.state.get(planKey);
    if (orphans.length === 0) return continueProcessing();

    const confirmed = await confirmOrphans(service, context);
    if (confirmed.length === 0) return requeue();
    const outcome = await runTask(deleteCertificates(service, confirmed), context);
    return confirmed.length < orphans.length ? mergeOutcomes([outcome, requeue()]) : outcome;
  });
}

function deleteCertificates({ cluster }: Service, orphans: readonly Stored<Certificate>[]): Task {
  return deleteTask('deleteCertificates', {
    client: cluster.client,
    kind: Certificate,
    // One that has changed since the plan may have changed hands.
    objects: orphans.map(({ metadata }) => ({
      metadata: { ...metadata, unchangedSince: metadata.resourceVersion },
    })),
    log: {
      message: `Deleting Certificates that no listener needs: ${orphans.map(keyOf).join(', ')}`,
    },
  });
}
