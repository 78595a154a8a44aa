import type { GitLabCondition } from '@keelson/api-gitlab';
import { quotable, summarize } from '../messages.ts';

const type = 'BackgroundMigrationsComplete';

export type BackgroundCondition = GitLabCondition<typeof type>;

export interface BackgroundMigration {
  readonly database: string;
  readonly id: number;
  readonly job: string;
  readonly status: string;
}

/** A status from a later version of GitLab counts as unfinished. */
export function isFinished({ status }: BackgroundMigration): boolean {
  return status === 'finished' || status === 'finalized';
}

/** The message leaves out progress, which would have the status written at every look. */
export function backgroundCondition(
  unfinished: readonly BackgroundMigration[],
): BackgroundCondition {
  if (unfinished.length === 0) {
    const message = 'every batched background migration has finished';
    return { type, status: 'True', reason: 'BackgroundMigrationsFinished', message };
  }
  const failed = unfinished.filter(({ status }) => status === 'failed');
  const list = summarize(
    (failed.length > 0 ? failed : unfinished).map(({ database, id, job, status }) => ({
      message: `${database}_${id} ${quotable(job)} (${quotable(status)})`,
    })),
  );
  return failed.length > 0
    ? {
        type,
        status: 'False',
        reason: 'BackgroundMigrationsFailed',
        message: `retry these in GitLab's Admin area, under Background migrations: ${list}`,
      }
    : {
        type,
        status: 'False',
        reason: 'BackgroundMigrationsRunning',
        message: `background migrations have not finished: ${list}`,
      };
}

export function backgroundUnknown(
  reason: Extract<BackgroundCondition, { status: 'Unknown' }>['reason'],
  why: string,
): BackgroundCondition {
  return {
    type,
    status: 'Unknown',
    reason,
    message: `background migrations are not known: ${why}`,
  };
}
