import { keyOf } from '@keelson/kube';
import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { unknownChecks } from '../probe/answer.ts';
import { planProbe } from '../probe/plan.ts';
import type { Service } from '../service.ts';
import { checksKey, firstProbeKey, gitlabKey, installationKey } from '../state.ts';

/**
 * Keeps a probe running, and takes its latest answer without waiting for the next. Until there is
 * one, the answer in the status stands, so a restart changes nothing.
 */
export function ensureBackendsAreProbed({ prober }: Service): Task {
  return operation('ensureBackendsAreProbed', ({ state }) => {
    const gitlab = state.get(gitlabKey);
    const plan = planProbe(gitlab, state.get(installationKey));
    if ('skipped' in plan) {
      prober.forget(keyOf(gitlab));
      state.set(checksKey, unknownChecks(plan.skipped));
      return continueProcessing();
    }

    const { checks, startedAtMs } = prober.follow(keyOf(gitlab), plan);
    if (!checks) state.set(firstProbeKey, startedAtMs);
    const recorded = gitlab.status?.backendChecks;
    state.set(checksKey, checks ?? recorded ?? unknownChecks('the first probe has not ended'));
    return continueProcessing();
  });
}
