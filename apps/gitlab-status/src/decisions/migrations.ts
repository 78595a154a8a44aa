import type { GitLabCondition } from '@keelson/api-gitlab';
import type { Container, Job, Pod } from '@keelson/api-workloads';
import { findCondition, isConditionTrue } from '@keelson/kube';
import { quotable } from '../messages.ts';
import { type Installation, nameOf, type Workload } from './installation.ts';
import { DEPENDENCIES_CONTAINER, isServing, worstFault } from './pods.ts';
import { compareVersions, railsWorkloads, templateVersion, versionOf } from './version.ts';

export const SKIP_POST_MIGRATIONS = 'SKIP_POST_DEPLOYMENT_MIGRATIONS';
export const BYPASS_SCHEMA_CHECK = 'BYPASS_SCHEMA_VERSION';

const CONTAINER = 'migrations';
const type = 'MigrationsComplete';

/**
 * Judges by the newest migrations Job. Where there is none, or it is for an earlier version than
 * Rails is to run, it judges by whether Rails has started at that version.
 */
export function migrationsCondition(installation: Installation): GitLabCondition<typeof type> {
  const wanted = templateVersion(installation);
  const newest = installation.migrations.toSorted((a, b) => byAge(a.object, b.object)).at(-1);
  const migratedTo = newest && versionOf(newest.object.spec.template, CONTAINER);
  const isBehind = wanted && migratedTo && compareVersions(migratedTo, wanted) < 0;
  return newest && !isBehind ? fromJob(newest) : fromRails(installation, wanted);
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

function fromRails(installation: Installation, wanted?: string): GitLabCondition<typeof type> {
  const migrated = railsWorkloads(installation).some(({ pods, container }) =>
    pods.some(
      (pod) => isServing(pod) && !bypassesSchemaCheck(pod) && versionOf(pod, container) === wanted,
    ),
  );
  const job = wanted ? `migrations Job for ${wanted}` : 'migrations Job';
  return {
    type,
    status: migrated ? 'True' : 'Unknown',
    reason: 'NoMigrationsJob',
    message: `there is no ${job}, and ${migrated ? 'a' : 'no'} serving Rails pod has checked that schema`,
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
