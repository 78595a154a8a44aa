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
  'BackgroundMigrationsFinished',
  'BackgroundMigrationsRunning',
  'NoToken',
  'NotChecked',
  'UpgradeAllowed',
  'Upgrading',
  'RollingOut',
  'RolloutPaused',
  'UpToDate',
  'AsExpected',
  'PolicyEnforced',
  'Serving',
  'Starting',
]);

/** For any other reason, Upgradeable only repeats another condition. */
const UPGRADE_REASONS = new Set(['UpgradeAllowed', 'RequiredStopSkipped', 'Downgrade']);

/**
 * One Event for each condition whose status or reason changed, and one for a new version. Ready
 * comes first, so that it is the last to be lost to a rate limit, and is alone in a first status
 * and while the workloads cannot be read.
 */
export function transitions(before: GitLabStatus | undefined, after: GitLabStatus): Transition[] {
  const changed = (condition: StatusCondition): boolean => {
    const { type, reason } = condition;
    if (!before?.conditions) return type === 'Ready';
    if (reason === 'ObservationFailed' && type !== 'Ready') return false;
    if (type === 'Upgradeable' && !UPGRADE_REASONS.has(reason)) return false;
    const previous = findCondition(before.conditions, type);
    if (previous?.reason === 'ObservationFailed' && type !== 'Ready')
      return !NORMAL_REASONS.has(reason);
    return previous?.status !== condition.status || previous.reason !== reason;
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
