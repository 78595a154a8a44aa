import type { GitLab } from '@keelson/apis/gitlab';
import type { Description, Health } from '@keelson/bus';
import { findCondition } from '@keelson/kube';
import { holdUp } from './decisions/verdict.ts';

/** Any other hold-up is a failure. */
const HEALTH_BY_REASON: Readonly<Record<string, Health>> = {
  Starting: 'Progressing',
  MigrationsRunning: 'Progressing',
  PostMigrationsPending: 'Progressing',
  Upgrading: 'Progressing',
  RollingOut: 'Progressing',
  RolloutPaused: 'Progressing',
  ObservationFailed: 'Unknown',
  VersionUnknown: 'Unknown',
};

/** What the fleet is told. It is Ready only when a gate would pass, so a failed upgrade shows. */
export function describeGitLab({ status = {} }: GitLab): Description | undefined {
  const { conditions, version } = status;
  const obstacle = holdUp(status);
  const headline = obstacle ?? findCondition(conditions, 'Ready');
  if (!headline) return undefined;
  return {
    health: obstacle ? (HEALTH_BY_REASON[obstacle.reason] ?? 'Failing') : 'Ready',
    reason: headline.reason,
    message: headline.message,
    conditions,
    details: version ? { version } : {},
  };
}
