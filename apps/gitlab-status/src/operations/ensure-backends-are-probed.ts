import type { BackendCheck, GitLab } from '@keelson/api-gitlab';
import { keyOf } from '@keelson/kube';
import { action, fromKey, type RuntimeContext, type Task } from '@keelson/tasks';
import { previousStatus } from '../decisions/installation.ts';
import { unknownChecks } from '../probe/answer.ts';
import { planProbe } from '../probe/plan.ts';
import type { Service } from '../service.ts';
import { checksKey, firstProbeKey, gitlabKey, installationKey } from '../state.ts';

/**
 * Keeps a probe running, and takes its latest answer without waiting for the next. Until there is
 * one, the answer in the status stands, so a restart changes nothing.
 */
export function ensureBackendsAreProbed({ prober }: Service): Task {
  function latest(gitlab: GitLab, { state }: RuntimeContext): readonly BackendCheck[] {
    const installation = state.get(installationKey);
    const plan = planProbe(gitlab, installation);
    if ('skipped' in plan) {
      prober.forget(keyOf(gitlab));
      return unknownChecks(plan.skipped);
    }
    const { answer, startedAtMs } = prober.follow(keyOf(gitlab), plan);
    if (answer) return answer;
    state.set(firstProbeKey, startedAtMs);
    return (
      previousStatus(gitlab, installation).backendChecks ??
      unknownChecks('the first probe has not ended')
    );
  }

  return action('ensureBackendsAreProbed', fromKey(gitlabKey, latest), {
    register: { key: checksKey },
  });
}
