import { isTerminating, ownedMetadata, type WorkStep } from '@keelson/manifestwork';
import { deliverAlone } from './alone.ts';
import { runOf, withoutInstallMark, workToUnmark } from './change.ts';
import { deliveryOf, together, type Delivery, type Progress, type StepInput } from './delivery.ts';
import { progressing } from './health.ts';
import { deliverHooks } from './hook-sequence.ts';
import { deliverFoundation, deliverPacked, packedWorks } from './packed.ts';
import { removeWorks } from './removal.ts';
import { holdOf } from './render.ts';

export interface ClusterStep extends WorkStep {
  /** Healthy and Held come with no writes. Failed may clear without a new revision. */
  readonly state: 'Progressing' | 'Healthy' | 'Failed' | 'Held';
  readonly reason: string;
  /** Names the object that holds things up, and its error. */
  readonly message: string;
}

/**
 * What to write now to bring a cluster to a release, and how the cluster stands. It goes by the works
 * alone, so it resumes after a crash and repairs an edit. Call it again whenever a work changes.
 */
export async function nextStep(input: StepInput): Promise<ClusterStep> {
  return stepWith(input, {});
}

export async function stepWith(
  input: StepInput,
  overrides: Partial<Delivery>,
): Promise<ClusterStep> {
  try {
    const delivery = { ...deliveryOf(input), ...overrides };
    const stages = [
      () => forgetInstall(delivery, input),
      () => clearEarlierRuns(delivery),
      () => runPreHooks(delivery),
      () => deliverWorkload(delivery),
      () => deliverHooks(delivery, `post-${delivery.change}`),
    ];
    for (const stage of stages) {
      const { obstacle, apply = [], delete: remove = [] } = await stage();
      if (obstacle) return { ...obstacle, apply, delete: remove };
    }
    const message = 'Every object is applied and healthy';
    return { state: 'Healthy', reason: 'Healthy', message, apply: [], delete: [] };
  } catch (error) {
    return { state: 'Held', ...holdOf(error), apply: [], delete: [] };
  }
}

async function forgetInstall(delivery: Delivery, { works }: StepInput): Promise<Progress> {
  const marked = workToUnmark(works, delivery.release.revision);
  if (!marked) return {};
  const work = await delivery.readWork(marked.metadata.name);
  const metadata = ownedMetadata(withoutInstallMark(marked).metadata);
  return {
    apply: work
      ? [{ apiVersion: work.apiVersion, kind: work.kind, metadata, spec: work.spec }]
      : [],
    obstacle: progressing('Applying', 'Returning to the revision that was first installed'),
  };
}

/** All of them at the start, so that a return to their revision runs each one again. */
function clearEarlierRuns({ works, release }: Delivery): Progress {
  const earlier = [...works.values()].filter(
    (work) =>
      !isTerminating(work) && (runOf(work)?.revision ?? release.revision) !== release.revision,
  );
  if (earlier.length === 0) return {};
  return {
    delete: earlier,
    obstacle: progressing('Replacing', 'Removing the hooks of an earlier revision'),
  };
}

async function runPreHooks(delivery: Delivery): Promise<Progress> {
  const event = `pre-${delivery.change}` as const;
  const hooks = deliverHooks(delivery, event);
  if (!hooks.apply?.length) return hooks;
  const foundation = await deliverFoundation(delivery);
  return foundation.obstacle ? foundation : hooks;
}

/** Jobs start beside the workloads and not after them: a workload may wait for a migration. */
async function deliverWorkload(delivery: Delivery): Promise<Progress> {
  const runs = delivery.entries.filter(({ hook, runsOnce }) => runsOnce && !hook);
  const packedIds = new Set(
    packedWorks(delivery).flatMap(({ manifests }) => manifests.map(({ id }) => id)),
  );
  // An object that now gets a work to itself must be in it before the shared work lets go.
  const leaving = together(
    runs.filter(({ id }) => packedIds.has(id)).map((run) => deliverAlone(delivery, run)),
  );
  if (leaving.obstacle && ['Applying', 'ApplyFailed'].includes(leaving.obstacle.reason))
    return leaving;

  const packed = await deliverPacked(delivery);
  if (!packed.prerequisitesApplied) return packed;
  const alone = runs.map((run) => deliverAlone(delivery, run));
  return together([packed, ...alone, packed.applied ? await removeLeftovers(delivery) : {}]);
}

/** Removes the works of Jobs and hooks that have left the bundle. */
async function removeLeftovers(delivery: Delivery): Promise<Progress> {
  const { entries, works, naming, release, readWork } = delivery;
  const wanted = new Set(
    entries.filter(({ hook, runsOnce }) => hook ?? runsOnce).map(({ id }) => naming.alone(id)),
  );
  const leftovers = [...works.values()].filter(
    (work) => !naming.isPacked(work) && !wanted.has(work.metadata.name),
  );
  if (leftovers.every(isTerminating)) return {};
  return {
    ...(await removeWorks(leftovers, release.deleteOption, naming, readWork)),
    obstacle: progressing('Removing', 'Removing Jobs and hooks that have left the bundle'),
  };
}
