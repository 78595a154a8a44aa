import type { GitLabStatus } from '@keelson/api-gitlab';
import { findCondition, type StatusCondition } from '@keelson/kube';

export interface Transition {
  readonly type: 'normal' | 'warning';
  readonly reason: string;
  readonly message: string;
}

/** Good news, and work under way. Any other reason is a warning. */
const NORMAL_REASONS = new Set([
  'InstallationFound',
  'BackendsReady',
  'GitalyResponding',
  'MigrationsSucceeded',
  'NoMigrationsJob',
  'MigrationsRunning',
  'PostMigrationsPending',
  'Upgrading',
  'RollingOut',
  'RolloutPaused',
  'UpToDate',
  'AsExpected',
  'PolicyEnforced',
  'Serving',
  'Starting',
]);

/**
 * One Event for each condition whose status or reason changed, and one for a new version. Ready
 * comes first, so that it is the last to be lost to a rate limit, and is alone in a first status.
 */
export function transitions(before: GitLabStatus | undefined, after: GitLabStatus): Transition[] {
  const changed = (condition: StatusCondition): boolean => {
    if (!before?.conditions) return condition.type === 'Ready';
    const previous = findCondition(before.conditions, condition.type);
    return previous?.status !== condition.status || previous.reason !== condition.reason;
  };
  const events = (after.conditions ?? [])
    .filter(changed)
    .reverse()
    .map(({ type, status, reason, message }): Transition => ({
      type: NORMAL_REASONS.has(reason) ? 'normal' : 'warning',
      reason,
      message: `${type} is ${status}: ${message}`,
    }));
  if (!before?.version || !after.version || before.version === after.version) return events;
  const message = `the running version went from ${before.version} to ${after.version}`;
  return [...events, { type: 'normal', reason: 'VersionChanged', message }];
}
