import type { ClusterStatus } from '@keelson/api-keelson';
import { isAvailable } from '@keelson/rollout';
import { continueProcessing, operation, type RuntimeContext, type Task } from '@keelson/tasks';
import pMap from 'p-map';
import { advance, dueAt, hasSoaked, type Sighting, UNAVAILABLE } from '../decisions/progress.ts';
import type { Member } from '../decisions/roster.ts';
import { digestToStore } from '../drift.ts';
import type { Service } from '../service.ts';
import { sightGates, sightWorks } from '../sighting.ts';
import { passKey, rolloutKey, rosterKey, wakeBy } from '../state.ts';

/** A move reads whole works from the hub. */
const CLUSTERS_AT_ONCE = 8;

/** Brings the row of each cluster that has had its turn up to date with its works, gates and clock. */
export function ensureClustersAreJudged(service: Service): Task {
  return operation('ensureClustersAreJudged', async (context) => {
    const { revision } = context.state.get(rolloutKey);
    const { rows } = context.state.get(passKey);
    const { members } = context.state.get(rosterKey);
    const sighted = await pMap(
      members.filter(({ row }) => row.revision === revision),
      async (member) => ({ ...member, works: await sightWorks(service, member, context) }),
      { concurrency: CLUSTERS_AT_ONCE },
    );
    // All at once, so that silent gates cost one timeout however many there are.
    const judged = await Promise.all(sighted.map((member) => judge(service, member, context)));
    for (const row of judged) rows.set(row.name, row);
    return continueProcessing();
  });
}

async function judge(
  service: Service,
  { cluster, row: previous, works }: Member & { works: Sighting },
  context: RuntimeContext,
): Promise<ClusterStatus> {
  const pass = context.state.get(passKey);
  const { strategy, goingBack } = context.state.get(rolloutKey);
  const clock = {
    now: new Date(),
    soakMs: goingBack ? 0 : strategy.soakMs,
    deadlineMs: pass.pause ? Infinity : strategy.deadlineMs,
  };
  const gated = works.health === 'Healthy' && !previous.passed;
  const question = { cluster: previous.name, mayPass: hasSoaked(previous, clock) };
  const sighting = gated ? await sightGates(service, question, context) : works;

  const row = { ...advance(previous, sighting, clock), digest: digestToStore(pass, previous) };
  wakeBy(pass, dueAt(row, clock));
  if (row.state === 'Ready') return isAvailable(cluster) ? row : { ...row, ...UNAVAILABLE };
  // A pause does not count against the deadline, which starts over when it ends.
  return pass.pause ? { ...row, startedAt: undefined } : row;
}
