import { Certificate } from '@keelson/api-cert-manager';
import { isStale, keyOf, type Stored } from '@keelson/kube';
import { applyTask, tryEach } from '@keelson/operator';
import {
  action,
  continueProcessing,
  fromKey,
  operation,
  requeue,
  requeueAfter,
  stateKey,
  workflow,
  type Task,
} from '@keelson/tasks';
import { deletedOwnerFinder } from '../confirm-owners.ts';
import { needsWrite, type WantedCertificate } from '../decisions/certificate-plan.ts';
import { admissionRecord } from '../decisions/certificate.ts';
import { REPEAT_WINDOW_MS, RepeatedWrites } from '../repeated-writes.ts';
import type { Service } from '../service.ts';
import { planKey, writeResultsKey } from '../state.ts';
import { certificates } from '../views.ts';

/** The Certificates that need a write, by what is to be done about them. */
type Writes = Record<'due' | 'contested' | 'ownerless', WantedCertificate[]>;

const writesKey = stateKey<Writes>('Certificate writes');
const answersKey = stateKey<ReadonlyMap<string, Stored<Certificate> | Error>>('answers to writes');

const CONTESTED = new Error(
  'another writer keeps undoing our change, so we try only every 10 minutes; its metadata.managedFields names that writer',
);

/**
 * Creates the wanted Certificates that are missing and updates those that differ. An update carries
 * the version that the plan saw, so it cannot land on a Certificate that has changed hands.
 */
export function ensureCertificatesAreApplied(service: Service): Task {
  const repeats = new RepeatedWrites();
  return workflow('ensureCertificatesAreApplied', {
    guard: fromKey(planKey, ({ wanted }) => wanted.some(needsWrite)),
    precondition: sortWrites(service, repeats),
    tasks: [
      applyTask('applyCertificates', {
        cluster: service.cluster,
        view: certificates,
        method: 'update',
        objects: fromKey(writesKey, ({ due }) => due.map(({ certificate }) => certificate)),
        results: answersKey,
      }),
    ],
    postcondition: recordWrites(service, repeats),
  });
}

function sortWrites(service: Service, repeats: RepeatedWrites): Task {
  const findDeletedOwners = deletedOwnerFinder(service);
  const sorted = fromKey(planKey, async ({ wanted }, context) => {
    const deletedOwners = await findDeletedOwners(context);
    const writes: Writes = { due: [], contested: [], ownerless: [] };
    for (const each of wanted.filter(needsWrite)) {
      if (deletedOwners.has(each.policy.object.metadata.uid)) writes.ownerless.push(each);
      // Each round of a fight over a Certificate may cost an issuance.
      else if (repeats.isFutile(keyOf(each.certificate), gistOf(each))) writes.contested.push(each);
      else writes.due.push(each);
    }
    return writes;
  });
  return action('sortWrites', sorted, { register: { key: writesKey } });
}

function recordWrites({ cluster }: Service, repeats: RepeatedWrites): Task {
  return operation('recordWrites', async (context) => {
    const { due, contested, ownerless } = context.state.get(writesKey);
    const answers = context.state.get(answersKey);
    const results = new Map([
      // A cache that is behind is nothing to report. The next pass sees what is there.
      ...[...answers].filter(([, answer]) => !isStale(answer)),
      ...contested.map(({ certificate }) => [keyOf(certificate), CONTESTED] as const),
    ]);
    context.state.set(writeResultsKey, results);

    await tryEach(due, async (wanted) => {
      const stored = answers.get(keyOf(wanted.certificate));
      if (!stored || stored instanceof Error) return;
      repeats.record(keyOf(stored), gistOf(wanted));
      const annotations = admissionRecord(stored, wanted.content);
      if (!annotations) return;
      const patch = { metadata: { uid: stored.metadata.uid, annotations } };
      await cluster.client.patch(Certificate, stored.metadata, patch, context);
    });
    if (ownerless.length > 0) return requeue();
    return contested.length > 0 ? requeueAfter(REPEAT_WINDOW_MS) : continueProcessing();
  });
}

function gistOf({ policy, content }: WantedCertificate): unknown {
  return [policy.object.metadata.uid, content];
}
