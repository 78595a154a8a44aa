import type { GitLabConditionType, GitLabStatus } from '@keelson/api-gitlab';
import { findCondition, type StatusCondition } from '@keelson/kube';

/** The condition that keeps a rollout from moving past this instance, if there is one. */
export function unmetCondition({ conditions }: GitLabStatus): StatusCondition | undefined {
  const tests: [GitLabConditionType, (condition: StatusCondition) => boolean][] = [
    ['Ready', ({ status }) => status !== 'True'],
    // Before Progressing: a migration that fails is why the new pods never start.
    ['MigrationsComplete', ({ status }) => status === 'False'],
    ['Progressing', ({ reason }) => reason !== 'UpToDate'],
    ['MigrationsComplete', ({ status }) => status === 'Unknown'],
    ['Degraded', ({ reason }) => reason === 'ProbeTimedOut'],
  ];
  return tests
    .flatMap(([type, holds]) => {
      const condition = findCondition(conditions, type);
      return condition && holds(condition) ? condition : [];
    })
    .at(0);
}
