import type { GitLab, GitLabConditionType } from '@keelson/api-gitlab';
import { findCondition, type StatusCondition } from '@keelson/kube';

/** The condition that keeps a rollout from moving past this instance, if there is one. */
export function unmetCondition({
  spec,
  status,
}: Pick<GitLab, 'spec' | 'status'>): StatusCondition | undefined {
  const isProbed = spec?.probe?.enabled ?? true;
  const tests: [GitLabConditionType, (condition: StatusCondition) => boolean][] = [
    ['Ready', ({ status }) => status !== 'True'],
    // Before Progressing: a migration that fails is why the new pods never start.
    ['MigrationsComplete', ({ status }) => status === 'False'],
    ['Progressing', ({ reason }) => reason !== 'UpToDate'],
    ['MigrationsComplete', ({ status }) => status === 'Unknown'],
    ['Degraded', ({ reason }) => reason === 'ProbeTimedOut'],
    // To turn the probe off is to accept that external backends go unseen.
    ['PersistentBackendsReady', ({ status }) => isProbed && status === 'Unknown'],
  ];
  return tests
    .flatMap(([type, holds]) => {
      const condition = findCondition(status?.conditions, type);
      return condition && holds(condition) ? condition : [];
    })
    .at(0);
}
