import { Certificate } from '@keelson/api-cert-manager';
import { isAlreadyExists, isStale, keyOf } from '@keelson/kube';
import { tryEach } from '@keelson/operator';
import { asError, continueProcessing, operation, requeue, type Task } from '@keelson/tasks';
import { deletedOwnerFinder } from '../confirm-owners.ts';
import { owningPolicy } from '../decisions/ownership.ts';
import type { Service } from '../service.ts';
import { planKey, writeResultsKey } from '../state.ts';

/**
 * Creates the wanted Certificates that are missing and updates those that differ. An update carries
 * the version that the plan saw, so it cannot land on a Certificate that has changed hands.
 * It is no `applyTask`, which neither hands an object to a new owner nor tells which write failed.
 */
export function ensureCertificatesAreApplied(service: Service): Task {
  const { cluster, watched } = service;
  const findDeletedOwners = deletedOwnerFinder(service);
  return operation('ensureCertificatesAreApplied', async (context) => {
    const due = context.state
      .get(planKey)
      .wanted.filter((each) => each.certificate !== each.existing);
    const results = new Map<string, Certificate | Error>();
    context.state.set(writeResultsKey, results);

    const deletedOwners = await findDeletedOwners(context);
    await tryEach(due, async ({ certificate, existing }) => {
      if (deletedOwners.has(owningPolicy(certificate)?.uid ?? '')) return;
      const { name } = certificate.metadata;
      try {
        const stored = existing
          ? await cluster.client.update(Certificate, certificate, context)
          : await watched.createCertificate(certificate, context);
        results.set(name, stored);
        const message = existing ? 'Updated a Certificate' : 'Created a Certificate';
        context.logger.info({ certificate: keyOf(certificate) }, message);
      } catch (error) {
        // The cache is behind, which is nothing to report. The next pass sees what is there.
        if (isAlreadyExists(error) || isStale(error)) return;
        results.set(name, asError(error));
        throw error;
      }
    });
    return results.size < due.length ? requeue() : continueProcessing();
  });
}
