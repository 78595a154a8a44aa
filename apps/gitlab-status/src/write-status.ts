import { GitLab, type GitLabStatus } from '@keelson/apis/gitlab';
import { replaceStatus } from '@keelson/kube';
import { reconcileRequestOf } from '@keelson/operator';
import type { RuntimeContext } from '@keelson/tasks';
import { transitions } from './decisions/transitions.ts';
import type { Service } from './service.ts';
import { gitlabKey } from './state.ts';

/** Writes the status if it differs, and only then records its transitions as Events. */
export async function writeStatus(
  { cluster, events }: Service,
  status: GitLabStatus,
  context: RuntimeContext,
): Promise<void> {
  const gitlab = context.state.get(gitlabKey);
  const stored = { ...status, lastHandledReconcileAt: reconcileRequestOf(gitlab) };
  await replaceStatus(cluster.client, GitLab, gitlab, stored, context);
  for (const { type, reason, message } of transitions(gitlab.status, status)) {
    events[type](gitlab, reason, message);
  }
}
