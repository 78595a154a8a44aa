import type { GitLab } from '@keelson/api-gitlab';
import { findCondition, keyOf } from '@keelson/kube';
import { action, fromKey, type RuntimeContext, type Task } from '@keelson/tasks';
import { planAdminCheck } from '../admin-api/plan.ts';
import { type BackgroundCondition, backgroundUnknown } from '../decisions/background-migrations.ts';
import { type Position, positionOf } from '../decisions/upgrade.ts';
import type { Service } from '../service.ts';
import { backgroundKey, gitlabKey, installationKey } from '../state.ts';

/** Keeps asking GitLab's admin API, and takes its latest answer without waiting for the next. */
export function ensureBackgroundMigrationsAreRead({ migrationPoller }: Service): Task {
  function latest(gitlab: GitLab, { state }: RuntimeContext): BackgroundCondition {
    const position = positionOf(gitlab, state.get(installationKey));
    const plan = planAdminCheck(gitlab, position);
    if ('skipped' in plan) {
      migrationPoller.forget(keyOf(gitlab));
      return plan.skipped;
    }
    return (
      migrationPoller.follow(keyOf(gitlab), plan).answer ??
      recorded(gitlab, position) ??
      backgroundUnknown('NotChecked', "GitLab's API has yet to answer")
    );
  }

  return action('ensureBackgroundMigrationsAreRead', fromKey(gitlabKey, latest), {
    register: { key: backgroundKey },
  });
}

/** The answer in the status, if nothing that it rests on has changed. So a restart changes nothing. */
function recorded(
  { metadata, status }: GitLab,
  { running, migrations }: Position,
): BackgroundCondition | undefined {
  const isCurrent =
    status?.observedGeneration === metadata.generation &&
    status?.version === running &&
    findCondition(status?.conditions, migrations.type)?.message === migrations.message;
  const condition = findCondition(status?.conditions, 'BackgroundMigrationsComplete');
  if (!isCurrent || !condition) return undefined;
  const { lastTransitionTime, observedGeneration, ...answer } = condition;
  return answer as BackgroundCondition;
}
