import { holdFor } from './cause.ts';
import type { Advance, ClusterFacts, Terms } from './facts.ts';
import { follow } from './follow.ts';
import { leave } from './leave.ts';
import { queue } from './queue.ts';
import { holdsSlot, type Place, type Row, started, type Turn } from './row.ts';

/** How far the API server's clock may be ahead of ours. */
const CLOCK_SKEW_MS = 60_000;

/** Moves one cluster on, from its row, its facts and the time alone. */
export function advanceCluster(
  previous: Row | undefined,
  facts: ClusterFacts,
  terms: Terms,
  nowMs: number,
): Advance {
  const { name, membership, refusal, offer } = facts;
  if (!membership || terms.deleting) return leave(previous, facts, terms, nowMs);
  const { selected, ...group } = membership;
  const place: Place = { name, ...group, stays: selected && facts.hasWorks };

  const turn = currentTurn(previous, facts, terms.revision);
  if (turn && refusal) return { row: { state: 'Held', ...place, turn, cause: holdFor(refusal) } };
  if (turn) return follow({ previous, place, turn }, facts, terms, nowMs);

  const earlier = lastTurn(previous, facts);
  const isMidway = earlier?.revision === terms.revision && !earlier.passed;
  // New values need no second slot where the cluster has one, and they may be what mends it.
  if (previous && isMidway && holdsSlot(previous, terms.revision) && !refusal) {
    const waiting = { state: 'Waiting', ...place, turn: earlier, offer, cleared: true } as const;
    return { row: started(waiting, terms.revision, nowMs), dueAtMs: nowMs };
  }
  return queue({ previous, place, turn: earlier }, facts, terms, nowMs);
}

/** The turn in which a cluster was given just what it would be given now, if it has had it. */
export function currentTurn(
  row: Row | undefined,
  facts: ClusterFacts,
  revision: string,
): Turn | undefined {
  const turn = lastTurn(row, facts);
  if (turn?.revision !== revision) return undefined;
  // A row that was stored without its values had each of them delivered at once.
  const { values = facts.offer.values } = turn;
  return values === facts.offer.values ? { ...turn, ...facts.offer } : undefined;
}

/** Whether the revision has been Ready on the cluster, so that its hooks have run there. */
export function hasPassed(row: Row | undefined, facts: ClusterFacts, revision: string): boolean {
  const turn = lastTurn(row, facts);
  return turn?.revision === revision && (turn.passed || turn.passedBefore);
}

/** A new cluster under an old name has had no turn. */
function lastTurn(
  row: Row | undefined,
  { offer, registeredAtMs = 0 }: ClusterFacts,
): Turn | undefined {
  const turn = row?.turn;
  if (!turn) return undefined;
  const isSameCluster = turn.uid
    ? turn.uid === offer.uid
    : registeredAtMs <= (turn.startedAtMs ?? Infinity) + CLOCK_SKEW_MS;
  return isSameCluster ? turn : undefined;
}
