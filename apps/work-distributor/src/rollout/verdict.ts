import type { ClusterCounts, ClusterStatus } from '@keelson/apis/keelson';
import { listNames, type Trouble } from './trouble.ts';
import { failureOf, type Turns } from './turns.ts';

/** How the bundle stands. `Stalled` needs a person; `Reconciling` needs only time. */
export interface Verdict extends Trouble {
  readonly phase: 'Ready' | 'Reconciling' | 'Stalled' | 'Suspended';
}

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
  readonly blocked?: Turns['blocked'];
}

/** Sums up the fleet by the thing that most needs attention. */
export function verdictOf({ rows, hold, blocked }: Standing): Verdict {
  const verdict = blocked ? fromBlock(blocked) : fromRows(rows);
  const excused = hold?.phase === 'Suspended' && verdict.phase === 'Ready';
  const chosen = hold && !excused ? hold : verdict;
  const drifted = rows.filter(({ reason }) => reason === 'Drifted');
  if (drifted.length === 0) return chosen;
  return { ...chosen, message: `${chosen.message}. Changed by hand: ${listNames(drifted)}` };
}

function fromBlock({ stalled, reason, message }: NonNullable<Turns['blocked']>): Verdict {
  return { phase: stalled ? 'Stalled' : 'Reconciling', reason, message };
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
    return { phase: 'Reconciling', reason: 'Progressing', message };
  }
  const failed = inState('Failed');
  if (failed.length > 0) return fromBlock(failureOf(failed));
  const [held] = inState('Held');
  if (held) {
    const message = `${tally}; ${held.name}: ${held.message ?? ''}`;
    return { phase: 'Stalled', reason: 'ClusterHeld', message };
  }
  const waiting = inState('Waiting');
  if (waiting.length > 0) {
    const message = `${tally}; ${listNames(waiting)} to come`;
    return { phase: 'Reconciling', reason: 'Progressing', message };
  }
  // One that is offline may never come back, and must not keep the bundle from being Ready.
  const leaving = inState('Deselected', 'Removing').filter(({ message }) => !message);
  if (leaving.length > 0) {
    const message = `${tally}; leaving ${listNames(leaving)}`;
    return { phase: 'Reconciling', reason: 'Removing', message };
  }
  if (total === 0) return NO_CLUSTERS;
  const deferred = inState('Deferred');
  if (deferred.length === 0) return { phase: 'Ready', reason: 'RolledOut', message: tally };
  const message = `${tally}; unavailable, and deferred: ${listNames(deferred)}`;
  return ready > 0
    ? { phase: 'Ready', reason: 'RolledOut', message }
    : { phase: 'Reconciling', reason: 'ClustersUnavailable', message };
}

const NO_CLUSTERS: Verdict = {
  phase: 'Stalled',
  reason: 'NoClusters',
  message:
    'The targets select no cluster. Only clusters of a set with a ManagedClusterSetBinding in this namespace count',
};
