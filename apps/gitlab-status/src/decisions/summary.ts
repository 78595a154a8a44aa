import type { GitLabCondition } from '@keelson/api-gitlab';
import { summarize } from '../messages.ts';
import { NO_ANSWER_IN_TIME } from '../probe/answer.ts';
import { type Evidence, outage, waitingCause } from './causes.ts';
import { type Installation, isInstalled, workloadsOf } from './installation.ts';
import { stalledRollout } from './rollout.ts';
import { isShort, shortfall } from './serving.ts';

export function initializedCondition(installation: Installation): GitLabCondition<'Initialized'> {
  const type = 'Initialized';
  const { release } = installation;
  if (isInstalled(installation)) {
    const message = `found the workloads of release ${release}`;
    return { type, status: 'True', reason: 'InstallationFound', message };
  }
  const message = `no GitLab workload in this namespace has the label release=${release}; install GitLab, or set spec.release`;
  return { type, status: 'False', reason: 'InstallationNotFound', message };
}

/** Whether GitLab serves. A backend that cannot be observed does not count against it. */
export function readyCondition(evidence: Evidence): GitLabCondition<'Ready'> {
  const type = 'Ready';
  const initialized = initializedCondition(evidence.installation);
  if (initialized.status === 'False') return { ...initialized, type };
  const causes = evidence.installation.components
    .filter(({ need }) => need !== 'Optional')
    .flatMap(
      (component) =>
        (component.railsContainer
          ? waitingCause(evidence, component)
          : outage(evidence, component.name)) ?? [],
    );
  const cause = causes.find(({ reason }) => reason !== 'Starting') ?? causes[0];
  if (cause) return { type, status: 'False', reason: cause.reason, message: cause.message };
  return { type, status: 'True', reason: 'Serving', message: 'every required component serves' };
}

/** Whether something needs attention, ready or not. */
export function degradedCondition(
  evidence: Evidence,
  background: GitLabCondition<'BackgroundMigrationsComplete'>,
): GitLabCondition<'Degraded'> {
  const type = 'Degraded';
  const { installation, migrations } = evidence;
  if (migrations.reason === 'MigrationsFailed') {
    return { type, status: 'True', reason: 'MigrationsFailed', message: migrations.message };
  }
  const stalled = stalledRollout(installation);
  if (stalled) return { type, status: 'True', reason: 'RolloutStalled', message: stalled };
  // The check of a dead backend can hang, and that must not pass for a probe that is merely blocked.
  if (evidence.checks.some(({ message }) => message === NO_ANSWER_IN_TIME)) {
    return { type, status: 'True', reason: 'ProbeTimedOut', message: NO_ANSWER_IN_TIME };
  }
  if (background.reason === 'BackgroundMigrationsFailed')
    return { ...background, type, status: 'True', reason: background.reason };
  const down = installation.components
    .filter(({ need }) => need === 'Optional')
    .flatMap((component) => {
      const cause = waitingCause(evidence, component);
      return cause ? { message: `${component.name} is down: ${cause.message}` } : [];
    });
  if (down.length > 0) {
    return { type, status: 'True', reason: 'OptionalComponentDown', message: summarize(down) };
  }
  const short = [...workloadsOf(installation), ...installation.unknown]
    .filter(isShort)
    .map(shortfall);
  if (short.length > 0) {
    return { type, status: 'True', reason: 'ReplicasUnavailable', message: summarize(short) };
  }
  return { type, status: 'False', reason: 'AsExpected', message: 'no workload is short of pods' };
}
