import type { ClusterStatus } from '@keelson/api-keelson';
import type { Trouble } from './trouble.ts';

export const DEADLINE_EXCEEDED = 'ProgressDeadlineExceeded';

/** What is seen of a cluster that has been given the current revision. */
export type Sighting =
  | { readonly health: 'Healthy' }
  /** `Unknown`: a gate could not be asked. That is no success, and no proof of harm either. */
  | ({ readonly health: 'Progressing' | 'Unknown' | 'Failed' | 'Held' } & Trouble);

export interface Clock {
  readonly now: Date;
  readonly soakMs: number;
  readonly deadlineMs: number;
}

/** A row without what is worked out afresh each time. */
export function withoutTrouble({ reason, message, ...row }: ClusterStatus): ClusterStatus {
  return row;
}

/** Gives a cluster its turn. Stored before any of its works is written, so a crash forgets none. */
export function start(row: ClusterStatus, revision: string, now: Date): ClusterStatus {
  const { name, group, groupIndex } = row;
  return { name, group, groupIndex, state: 'Progressing', revision, startedAt: now.toISOString() };
}

/** Moves on the row of a cluster that has had its turn. No failure is final: health ends it. */
export function advance(previous: ClusterStatus, sighting: Sighting, clock: Clock): ClusterStatus {
  const row = withoutTrouble(previous);
  const now = clock.now.toISOString();
  if (sighting.health === 'Healthy') {
    const healthySince = row.healthySince ?? now;
    return row.passed || hasSoaked(row, clock)
      ? { ...row, state: 'Ready', healthySince, passed: true }
      : { ...row, state: 'Soaking', healthySince };
  }

  const { health, reason, message } = sighting;
  if (health === 'Held') return { ...row, state: 'Held', reason, message };
  // A cluster that was done, or could not be worked on, has a whole deadline to recover in.
  const underWay = ['Progressing', 'Soaking', 'Failed'].includes(row.state);
  const startedAt = underWay ? (row.startedAt ?? now) : now;
  const healthySince = health === 'Unknown' ? row.healthySince : undefined;
  const unwell = { ...row, startedAt, healthySince };
  if (clock.now.getTime() >= Date.parse(startedAt) + clock.deadlineMs) {
    const late = `Not healthy within the progress deadline. ${message}`;
    return { ...unwell, state: 'Failed', reason: DEADLINE_EXCEEDED, message: late };
  }
  return { ...unwell, state: health === 'Failed' ? 'Failed' : 'Progressing', reason, message };
}

/** Whether health, seen now, would make the cluster done. */
export function hasSoaked({ healthySince }: ClusterStatus, { now, soakMs }: Clock): boolean {
  return (healthySince ? now.getTime() - Date.parse(healthySince) : 0) >= soakMs;
}

/** When time alone will change the row, in milliseconds since the epoch. */
export function dueAt(row: ClusterStatus, { soakMs, deadlineMs }: Omit<Clock, 'now'>): number {
  if (row.state === 'Soaking' && row.healthySince) return Date.parse(row.healthySince) + soakMs;
  const running =
    row.state === 'Progressing' || (row.state === 'Failed' && row.reason !== DEADLINE_EXCEEDED);
  return running && row.startedAt ? Date.parse(row.startedAt) + deadlineMs : Infinity;
}

/** The row of a cluster whose turn has not come. It keeps what it knows of its older revision. */
export function queue(
  previous: ClusterStatus,
  seen: { available: boolean; held: Trouble | undefined; drifted: boolean },
): ClusterStatus {
  const row = withoutTrouble(previous);
  if (seen.held && seen.available) return { ...row, state: 'Held', ...seen.held };
  const state = seen.available ? 'Waiting' : 'Deferred';
  if (seen.drifted) {
    const message = 'A work was edited or deleted by hand. It is put right when this turn comes';
    return { ...row, state, reason: 'Drifted', message };
  }
  return seen.available ? { ...row, state } : { ...row, state, ...UNAVAILABLE };
}

export const UNAVAILABLE: Trouble = {
  reason: 'ClusterUnavailable',
  message: 'The ManagedCluster is not available',
};
