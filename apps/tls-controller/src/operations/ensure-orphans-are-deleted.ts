import { Certificate } from '@keelson/api-cert-manager';
import { keyOf } from '@keelson/kube';
import { deleteTask } from '@keelson/operator';
import {
  action,
  continueProcessing,
  fromKey,
  operation,
  pipeline,
  requeue,
  requeueAfter,
  type Task,
} from '@keelson/tasks';
import { confirmOrphans } from '../confirm-orphans.ts';
import { REPEAT_WINDOW_MS, RepeatedWrites } from '../repeated-writes.ts';
import type { Service } from '../service.ts';
import { confirmedOrphansKey, planKey } from '../state.ts';

/** Deletes our Certificates that no listener needs. One that cannot be deleted holds up no other. */
export function ensureOrphansAreDeleted(service: Service): Task {
  const repeats = new RepeatedWrites();
  // Someone keeps making it again, as Kuadrant does if it is still running.
  const isContested = (orphan: Certificate): boolean =>
    repeats.isFutile(keyOf(orphan), orphan.spec);
  const confirm = action(
    'confirmOrphans',
    async (context) =>
      (await confirmOrphans(service, context)).filter((each) => !isContested(each)),
    { register: { key: confirmedOrphansKey } },
  );
  const remove = deleteTask('deleteCertificates', {
    guard: fromKey(confirmedOrphansKey, (orphans) => orphans.length > 0),
    client: service.cluster.client,
    kind: Certificate,
    objects: fromKey(confirmedOrphansKey),
    // One that has changed since the plan may have changed hands.
    onlyIfUnchanged: true,
    log: {
      message: fromKey(
        confirmedOrphansKey,
        (orphans) =>
          `Deleting Certificates that no listener needs: ${orphans.map(keyOf).join(', ')}`,
      ),
    },
  });
  const revisit = operation('revisitSparedOrphans', ({ state }) => {
    const deleted = state.get(confirmedOrphansKey);
    for (const orphan of deleted) repeats.record(keyOf(orphan), orphan.spec);
    const spared = state.get(planKey).orphans.filter((orphan) => !deleted.includes(orphan));
    if (spared.length === 0) return continueProcessing();
    return spared.every(isContested) ? requeueAfter(REPEAT_WINDOW_MS) : requeue();
  });
  return pipeline('ensureOrphansAreDeleted', [confirm, remove, revisit], {
    guard: fromKey(planKey, ({ orphans }) => orphans.length > 0),
  });
}
