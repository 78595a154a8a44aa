import { Gateway } from '@keelson/api-gateway';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { findCondition } from '@keelson/kube';
import { tryEach } from '@keelson/operator';
import { continueProcessing, operation, type RuntimeContext, type Task } from '@keelson/tasks';
import type { Assessment } from '../decisions/assessment.ts';
import { policyStatus } from '../decisions/policy-status.ts';
import type { Service } from '../service.ts';
import { planKey, writeResultsKey } from '../state.ts';

/** Reports on each policy, and marks the Gateways and listeners that policies affect. */
export function ensureStatusIsCurrent(service: Service): Task {
  return operation('ensureStatusIsCurrent', async (context) => {
    const { assessments, gateways } = context.state.get(planKey);
    const writes = [
      ...assessments.map((assessment) => () => report(service, assessment, context)),
      ...gateways.map(
        ({ gateway, status }) =>
          () =>
            service.watched.writeStatus(Gateway, gateway, status, context),
      ),
    ];
    await tryEach(writes, (write) => write());
    return continueProcessing();
  });
}

async function report(
  { watched, events }: Service,
  assessment: Assessment,
  context: RuntimeContext,
): Promise<void> {
  const results = context.state.get(writeResultsKey);
  // A write that met an outdated cache is about to be tried again. Reporting it would only flap.
  const isUndecided = assessment.wanted.some(
    ({ certificate, existing }) =>
      certificate !== existing && !results.has(certificate.metadata.name),
  );
  if (isUndecided) return;

  const policy = assessment.policy.object;
  const status = policyStatus(assessment, results);
  await watched.writeStatus(TLSPolicy, policy, status, context);

  // The status remembers what has been said, so that a restart repeats no Event.
  const [before, after] = [policy.status, status].map(
    (each) => findCondition(each?.conditions, 'Enforced')?.message,
  );
  for (const note of assessment.skipped) {
    if (after?.includes(note) && !before?.includes(note)) events.warning(policy, 'Skipped', note);
  }
}
