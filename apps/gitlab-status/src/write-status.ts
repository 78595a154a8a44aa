import { GitLab, type GitLabStatus } from '@keelson/api-gitlab';
import { keyOf, patchStatus } from '@keelson/kube';
import { reconcileRequestOf } from '@keelson/operator';
import type { RuntimeContext } from '@keelson/tasks';
import { transitions } from './decisions/transitions.ts';
import type { Service } from './service.ts';
import { gitlabKey } from './state.ts';

/** Writes the status if it differs, and only then records its transitions as Events. */
export async function writeStatus(
  { cluster, events, unwritten }: Service,
  status: GitLabStatus,
  context: RuntimeContext,
): Promise<void> {
  const gitlab = context.state.get(gitlabKey);
  const stored = { ...status, lastHandledReconcileAt: reconcileRequestOf(gitlab) };
  // Most of a status changes at once, so a patch would only give the API server more to do.
  const options = { signal: context.signal, replace: true };
  const written = await patchStatus(cluster.client, GitLab, gitlab, stored, options);
  unwritten.delete(keyOf(gitlab));
  if (written === gitlab) return;
  for (const { type, reason, message } of transitions(gitlab.status, status)) {
    events[type](gitlab, reason, message);
  }
}
