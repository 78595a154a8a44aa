import type { GitLabCondition } from '@keelson/api-gitlab';
import type { Container, Job, Pod } from '@keelson/api-workloads';
import { findCondition, isConditionTrue } from '@keelson/kube';
import { quotable } from '../messages.ts';
import { type Installation, nameOf, type Workload } from './installation.ts';
import { DEPENDENCIES_CONTAINER, isServing, worstFault } from './pods.ts';
import { compareVersions, versionOf } from './version.ts';

export const SKIP_POST_MIGRATIONS = 'SKIP_POST_DEPLOYMENT_MIGRATIONS';
export const BYPASS_SCHEMA_CHECK = 'BYPASS_SCHEMA_VERSION';

const CONTAINER = 'migrations';
const type = 'MigrationsComplete';

/** Judges by the newest migrations Job, or where there is none by whether Rails has started. */
export function migrationsCondition(installation: Installation): GitLabCondition<typeof type> {
  const newest = installation.migrations.toSorted((a, b) => byAge(a.object, b.object)).at(-1);
  return newest ? fromJob(newest) : fromRails(installation);
}

function fromJob(workload: Workload<Job>): GitLabCondition<typeof type> {
  const job = workload.object;
  const version = versionOf(job.spec.template, CONTAINER);
  const subject = version ? `${nameOf(workload)} for ${version}` : nameOf(workload);
  const failure = findCondition(job.status?.conditions, 'Failed');
  if (failure?.status === 'True') {
    const message = `${subject} failed (${quotable(failure.reason)}); see the log of its container ${CONTAINER}`;
    return { type, status: 'False', reason: 'MigrationsFailed', message };
  }
  if (!isConditionTrue(job.status?.conditions, 'Complete')) {
    const fault = worstFault(workload.pods);
    const cause = fault && fault.reason !== 'Starting' ? `: ${fault.message}` : '';
    const message = `${subject} ${job.spec.suspend ? 'is suspended' : 'has not finished'}${cause}`;
    return { type, status: 'False', reason: 'MigrationsRunning', message };
  }
  if (skipsPostMigrations(job)) {
    const message = `${subject} ran only the pre-deployment migrations, and no Job runs the rest yet`;
    return { type, status: 'False', reason: 'PostMigrationsPending', message };
  }
  return { type, status: 'True', reason: 'MigrationsSucceeded', message: `${subject} succeeded` };
}

function fromRails({ components }: Installation): GitLabCondition<typeof type> {
  const migrated = components
    .filter(({ railsContainer }) => railsContainer)
    .flatMap(({ workloads }) => workloads.flatMap(({ pods }) => pods))
    .some((pod) => isServing(pod) && !bypassesSchemaCheck(pod));
  return {
    type,
    status: migrated ? 'True' : 'Unknown',
    reason: 'NoMigrationsJob',
    message: `there is no migrations Job, and ${migrated ? 'a' : 'no'} serving Rails pod has checked the schema`,
  };
}

/** Names do not sort, and creation times are whole seconds: a tie goes to the later step. */
function byAge(a: Job, b: Job): number {
  const created = (job: Job): number => Date.parse(job.metadata.creationTimestamp ?? '');
  const version = (job: Job): string => versionOf(job.spec.template, CONTAINER) ?? '0.0.0';
  return (
    created(a) - created(b) ||
    compareVersions(version(a), version(b)) ||
    Number(skipsPostMigrations(b)) - Number(skipsPostMigrations(a))
  );
}

function skipsPostMigrations({ metadata, spec }: Job): boolean {
  return (
    metadata.name.endsWith('-pre') ||
    isSet(spec.template.spec.containers, CONTAINER, SKIP_POST_MIGRATIONS)
  );
}

function bypassesSchemaCheck({ spec }: Pod): boolean {
  return isSet(spec.initContainers, DEPENDENCIES_CONTAINER, BYPASS_SCHEMA_CHECK);
}

function isSet(containers: Container[] | undefined, container: string, variable: string): boolean {
  const env = containers?.find(({ name }) => name === container)?.env;
  return env?.findLast(({ name }) => name === variable)?.value === 'true';
}
