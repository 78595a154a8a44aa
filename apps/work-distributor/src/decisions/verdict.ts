import type { ClusterCounts, ClusterStatus } from '@keelson/api-keelson';
import type { Readiness } from '@keelson/operator';
import { listNames, type Trouble } from './trouble.ts';

/** How the bundle stands. `Stalled` needs a person; `Reconciling` needs only time. */
export interface Verdict extends Trouble {
  readonly state: Readiness['state'];
}

export const SUSPENDED: Verdict = {
  state: 'Reconciling',
  reason: 'Suspended',
  message: 'No cluster changes while spec.suspend is true',
};

const COUNTED_AS: Record<ClusterStatus['state'], keyof ClusterCounts> = {
  Ready: 'ready',
  Progressing: 'progressing',
  Soaking: 'progressing',
  Waiting: 'waiting',
  Deferred: 'deferred',
  Held: 'held',
  Failed: 'failed',
  Deselected: 'removing',
  Removing: 'removing',
};

export function countClusters(rows: readonly ClusterStatus[]): ClusterCounts {
  const counts = {
    total: 0,
    ready: 0,
    progressing: 0,
    waiting: 0,
    deferred: 0,
    held: 0,
    failed: 0,
    removing: 0,
  };
  for (const { state } of rows) counts[COUNTED_AS[state]] += 1;
  return { ...counts, total: rows.length - counts.removing };
}

export interface Standing {
  readonly rows: readonly ClusterStatus[];
  /** What keeps every cluster from its turn, if anything does. */
  readonly hold?: Verdict | undefined;
  /** What keeps the next cluster from its turn. */
  readonly blocked?: Verdict | undefined;
}

/** Sums up the fleet by the thing that most needs attention. */
export function verdictOf({ rows, hold, blocked }: Standing): Verdict {
  const verdict = blocked ?? fromRows(rows);
  const excused = hold === SUSPENDED && verdict.state === 'Ready';
  const chosen = hold && !excused ? hold : verdict;
  const drifted = rows.filter(({ reason }) => reason === 'Drifted');
  if (drifted.length === 0) return chosen;
  return { ...chosen, message: `${chosen.message}. Changed by hand: ${listNames(drifted)}` };
}

function fromRows(rows: readonly ClusterStatus[]): Verdict {
  const inState = (...states: ClusterStatus['state'][]): ClusterStatus[] =>
    rows.filter(({ state }) => states.includes(state));
  const { ready, total } = countClusters(rows);
  const tally = `${ready} of ${total} clusters ready`;

  const [moving] = inState('Progressing', 'Soaking');
  if (moving) {
    const detail = moving.state === 'Soaking' ? 'healthy, and soaking' : moving.message;
    const message = `${tally}; ${moving.name}: ${detail ?? 'starting'}`;
    return { state: 'Reconciling', reason: 'Progressing', message };
  }
  const failed = inState('Failed');
  if (failed.length > 0) return failureOf(failed);
  const [held] = inState('Held');
  if (held) {
    const message = `${tally}; ${held.name}: ${held.message ?? ''}`;
    return { state: 'Stalled', reason: 'ClusterHeld', message };
  }
  const waiting = inState('Waiting');
  if (waiting.length > 0) {
    const message = `${tally}; ${listNames(waiting)} to come`;
    return { state: 'Reconciling', reason: 'Progressing', message };
  }
  // One that is offline may never come back, and must not keep the bundle from being Ready.
  const leaving = inState('Deselected', 'Removing').filter(({ message }) => !message);
  if (leaving.length > 0) {
    const message = `${tally}; leaving ${listNames(leaving)}`;
    return { state: 'Reconciling', reason: 'Removing', message };
  }
  if (total === 0) return NO_CLUSTERS;
  const deferred = inState('Deferred');
  if (deferred.length === 0) return { state: 'Ready', reason: 'RolledOut', message: tally };
  const message = `${tally}; unavailable, and deferred: ${listNames(deferred)}`;
  return ready > 0
    ? { state: 'Ready', reason: 'RolledOut', message }
    : { state: 'Reconciling', reason: 'ClustersUnavailable', message };
}

export function failureOf(failed: readonly ClusterStatus[]): Verdict {
  const { name = '', message = '' } = failed[0] ?? {};
  const where = failed.length > 1 ? `${listNames(failed)}. On ${name}` : name;
  return { state: 'Stalled', reason: 'RolloutFailed', message: `Failed on ${where}: ${message}` };
}

const NO_CLUSTERS: Verdict = {
  state: 'Stalled',
  reason: 'NoClusters',
  message:
    'The targets select no cluster. Only clusters of a set with a ManagedClusterSetBinding in this namespace count',
};
