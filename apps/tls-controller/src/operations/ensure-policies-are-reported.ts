import { findCondition, isConditionTrue, keyOf } from '@keelson/kube';
import { tryEach } from '@keelson/operator';
import {
  continueProcessing,
  operation,
  requeueAfter,
  type RuntimeContext,
  type Task,
} from '@keelson/tasks';
import type { Assessment } from '../decisions/assessment.ts';
import { needsWrite } from '../decisions/certificate-plan.ts';
import { causesOf, type WriteResults } from '../decisions/enforcement.ts';
import { policyStatus } from '../decisions/policy-status.ts';
import { policyGroupOf } from '../policy-groups.ts';
import type { Service } from '../service.ts';
import { planKey, writeResultsKey } from '../state.ts';

/** Writes each policy's status, and comes back when time alone would make one untrue. */
export function ensurePoliciesAreReported(service: Service): Task {
  return operation('ensurePoliciesAreReported', async (context) => {
    const { assessments, markings, recheckAtMs } = context.state.get(planKey);
    const contests = new Map(
      markings.flatMap((marking) => {
        const contest = service.marker.contestOver(marking, context);
        return marking.policies.map(({ id }) => [id, contest] as const);
      }),
    );
    await tryEach(assessments, (each) =>
      report(service, each, contests.get(each.policy.id), context),
    );
    return recheckAtMs ? requeueAfter(recheckAtMs - Date.now()) : continueProcessing();
  });
}

async function report(
  { watched, events }: Service,
  assessment: Assessment,
  contest: string | undefined,
  context: RuntimeContext,
): Promise<void> {
  const policy = assessment.policy.object;
  const results: WriteResults = context.state.find(writeResultsKey) ?? new Map();
  // A write that met an outdated cache is about to be tried again. To report it would only flap,
  // but a policy must not go on passing for enforced meanwhile.
  const isUndecided = assessment.wanted.some(
    (each) => needsWrite(each) && !results.has(keyOf(each.certificate)),
  );
  if (isUndecided && !isConditionTrue(policy.status?.conditions, 'Enforced')) return;

  const status = policyStatus(assessment, results, contest);
  await watched.writeStatus(policyGroupOf(policy).kind, policy, status, context);

  // The status remembers what has been said, so that a restart repeats no Event.
  const [before, after] = [policy.status, status].map(
    (each) => findCondition(each?.conditions, 'Enforced')?.message,
  );
  if (before === after) return;
  const warn = (reason: string, note: string): void => {
    if (after?.includes(note) && !before?.includes(note)) events.warning(policy, reason, note);
  };
  for (const note of [...assessment.skipped, ...assessment.notes]) warn('Skipped', note);
  for (const { reason, message } of causesOf(assessment, results)) {
    if (reason === 'RenewalFailed') warn(reason, message);
  }
}
