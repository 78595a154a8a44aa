import type { GitLab, GitLabCondition } from '@keelson/api-gitlab';
import type { UpgradeAnswer } from '@keelson/bus';
import type { Installation } from './installation.ts';
import { migrationsCondition } from './migrations.ts';
import { compareMinors, nextStop } from './stops.ts';
import { compareVersions, runningVersion, templateVersion } from './version.ts';

const type = 'Upgradeable';

type Upgradeable = GitLabCondition<typeof type>;

/** Where an instance stands on the upgrade path. */
export interface Position {
  readonly running: string | undefined;
  /** The version that it has begun to move to. */
  readonly movingTo: string | undefined;
  readonly migrations: GitLabCondition<'MigrationsComplete'>;
  readonly extraStops: readonly string[];
}

export function positionOf(gitlab: GitLab, installation: Installation): Position {
  const running = runningVersion(gitlab, installation);
  const template = templateVersion(installation);
  return {
    running,
    movingTo: template === running ? undefined : template,
    migrations: migrationsCondition(installation),
    extraStops: gitlab.spec?.requiredStops ?? [],
  };
}

/** Whether the step to `target` may start now. With no step to take: whether the next one may. */
export function upgradeableCondition(
  position: Position,
  background: GitLabCondition<'BackgroundMigrationsComplete'>,
  target?: string,
): Upgradeable {
  const { running, movingTo, migrations, extraStops } = position;
  const step = target === running ? undefined : target;
  const refusal = refuseStep(position, step) ?? refuseStep(position, movingTo);
  if (refusal) return refusal;
  if (!running) {
    return {
      type,
      status: 'Unknown',
      reason: 'VersionUnknown',
      message: 'the running version is not known',
    };
  }
  if (movingTo) {
    const message = `the move from ${running} to ${movingTo} has to end first`;
    return { type, status: 'False', reason: 'Upgrading', message };
  }
  if (migrations.status !== 'True') return { ...migrations, type };
  if (background.status !== 'True') return { ...background, type };
  const message = step
    ? `${running} may go to ${step}`
    : `${running} may go as far as its next required stop, ${nextStop(running, extraStops)}`;
  return { type, status: 'True', reason: 'UpgradeAllowed', message };
}

/** The answer to a caller, where the versions alone give one. What starts no new step is allowed. */
export function answerByVersions(position: Position, target: string): UpgradeAnswer | undefined {
  const { running, movingTo } = position;
  if (target === running)
    return { allowed: true, reason: 'SameVersion', message: `${running} runs already` };
  const refusal = refuseStep(position, target);
  if (refusal) return answerOf(refusal);
  // Or a release that mends a failed upgrade would wait for that upgrade to succeed.
  if (!movingTo || compareMinors(target, movingTo) !== 0) return undefined;
  return {
    allowed: true,
    reason: 'UpgradeUnderWay',
    message: `the move to ${movingTo} has begun already`,
  };
}

export function answerOf({ status, reason, message }: Upgradeable): UpgradeAnswer {
  return { allowed: status === 'True', reason, message };
}

function refuseStep({ running, extraStops }: Position, target?: string): Upgradeable | undefined {
  if (!running || !target) return undefined;
  if (compareVersions(target, running) < 0) {
    const message = `${target} is older than ${running}, which runs; going back needs a backup from before the upgrade`;
    return { type, status: 'False', reason: 'Downgrade', message };
  }
  const stop = nextStop(running, extraStops);
  if (compareMinors(target, stop) <= 0) return undefined;
  const message = `going from ${running} to ${target} skips the required stop ${stop}; upgrade to the latest ${stop.split('.', 2).join('.')} release first`;
  return { type, status: 'False', reason: 'RequiredStopSkipped', message };
}
