import type { ClusterStatus } from '@keelson/apis/keelson';
import { checkCluster, isAvailable } from '@keelson/manifests';
import { digest, isTerminating } from '@keelson/manifestwork';
import { continueProcessing, operation, type RuntimeContext, type Task } from '@keelson/tasks';
import pMap from 'p-map';
import { passState, releaseState, rolloutState, rosterState, wakeBy } from '../pass.ts';
import { advance, dueAt, queue, UNAVAILABLE } from '../rollout/progress.ts';
import type { Member } from '../rollout/roster.ts';
import type { Services } from '../services.ts';
import { sight } from '../sighting.ts';
import type { Work } from '../views.ts';

/** Gates are asked over the network, and may take seconds. */
const CLUSTERS_AT_ONCE = 16;

/** Brings the row of every selected cluster up to date with its works, its gates and the clock. */
export function ensureClustersAreJudged(services: Services): Task {
  return operation('ensureClustersAreJudged', async (context) => {
    const { revision } = context.state.get(rolloutState);
    const { rows } = context.state.get(passState);
    const judge = async (member: Member): Promise<void> => {
      const judged = member.row.revision === revision ? afterTurn : beforeTurn;
      rows.set(member.row.name, await judged(services, member, context));
    };
    await pMap(context.state.get(rosterState).members, judge, { concurrency: CLUSTERS_AT_ONCE });
    return continueProcessing();
  });
}

/** Its revision may be gone from the sources, so a change by hand can only be reported. */
function beforeTurn(
  { settings: { manifestLimit } }: Services,
  { cluster, row }: Member,
  { state }: RuntimeContext,
): ClusterStatus {
  const works = state.get(passState).works.get(row.name);
  return queue(row, {
    available: isAvailable(cluster),
    held: checkCluster({ release: state.get(releaseState), cluster, manifestLimit }),
    drifted: row.digest !== undefined && row.digest !== digestOf(works),
  });
}

async function afterTurn(
  services: Services,
  member: Member,
  context: RuntimeContext,
): Promise<ClusterStatus> {
  const pass = context.state.get(passState);
  const { strategy, provenGood } = context.state.get(rolloutState);
  const soakMs = provenGood ? 0 : strategy.soakMs;
  const deadlineMs = pass.pause ? Infinity : strategy.deadlineMs;
  const { healthySince } = member.row;
  const soakEndsMs = (healthySince ? Date.parse(healthySince) : Date.now()) + soakMs;

  // Taken first, so that a soak cannot end between a gate's answer and the verdict.
  const now = new Date();
  const sighting = await sight(services, member, { soakEndsMs }, context);
  const row = advance(member.row, sighting, { now, soakMs, deadlineMs });
  wakeBy(pass, dueAt(row, { soakMs, deadlineMs }));
  if (row.state === 'Ready' || row.state === 'Soaking') {
    const offline = !isAvailable(member.cluster) && UNAVAILABLE;
    return { ...row, ...offline, digest: digestOf(pass.works.get(row.name)) };
  }
  // A pause does not count against the deadline, which starts over when it ends.
  return pass.pause ? { ...row, startedAt: undefined } : row;
}

function digestOf(works: readonly Work[] = []): string {
  const live = works.filter((work) => !isTerminating(work));
  return digest(live.map(({ metadata, specHash }) => `${metadata.name}:${specHash}`).sort()).slice(
    0,
    8,
  );
}
