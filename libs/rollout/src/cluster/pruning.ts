import type { Manifest } from '@keelson/api-ocm';
import {
  describeId,
  followsWorkloads,
  groupKindOf,
  idOf,
  isTerminating,
  type ManifestId,
  summarizeManifest,
  type WorkSummary,
} from '@keelson/manifestwork';
import { isKept, isReplaceable } from '../release/keep.ts';
import { holds } from './amend.ts';
import { dedicatedWorkOf } from './dedicated.ts';
import { type Delivery, packedEntries } from './delivery.ts';
import { dispose, isDisposal, needsDisposal, ownedBodies } from './disposal.ts';
import { isRefusedAsImmutable, REMEDY } from './health.ts';
import { deliverPacked } from './packed.ts';
import { holdsRun, removeWorks } from './removal.ts';
import { failed, inTurn, type Progress, progressing, type StepCause } from './stage.ts';
import type { Deliverable } from './work-settings.ts';

/** How a cluster refuses a node port, an address or a host that another object has. */
const TAKEN = /already (allocated|defined|in use)/;

/**
 * The objects that have left the bundle and would be deleted. The pods of the last revision may need
 * them, so they stay in their works, unchanged, until this revision is healthy.
 */
export async function retainedObjects(delivery: Delivery): Promise<Deliverable[]> {
  const { entries, packed, release, readWork, manifestLimit } = delivery;
  const delivered = new Set(
    entries
      .filter((it) => !(it.hook ?? it.runsOnce) || dedicatedWorkOf(delivery, it)?.agent.applied)
      .map(({ id }) => id),
  );
  const leaving = [...packed.keys()].filter((id) => !delivered.has(id));
  if (leaving.length === 0) return [];
  // A renamed Service can have its node port only when the old one has gone.
  const inTheWay = new Set(
    [...packed]
      .filter(([id, { work }]) => TAKEN.test(work.agent.manifests[id]?.applyError ?? ''))
      .map(([id]) => groupKindOf(id)),
  );
  const retained: Deliverable[] = [];
  const staying = leaving.filter((id) => !inTheWay.has(groupKindOf(id)));
  for (const [work, ids] of byHolder(staying, (id) => id, delivery)) {
    for (const manifest of await ownedBodies(work, ids, release.deleteOption, readWork)) {
      const role = { origin: work.metadata.name, hook: undefined, relations: {} };
      const treatment = { health: undefined, runsOnce: false, retained: true };
      retained.push({ ...summarizeManifest(manifest), manifest, ...role, ...treatment });
    }
  }
  return retained.filter(({ size }) => size <= manifestLimit);
}

/** A retained object that the agent has lost its rights to would be left behind, unseen. */
export function undeletableAmong(
  retained: readonly Deliverable[],
  { packed }: Delivery,
): StepCause | undefined {
  const lost = retained.find(({ id }) => {
    const { unreadable, applyError } = packed.get(id)?.work.agent.manifests[id] ?? {};
    return unreadable && applyError?.includes('forbidden');
  });
  if (!lost) return undefined;
  const message = `${describeId(lost.id)} has left the bundle, and the work agent cannot delete it until ${REMEDY} for the earlier revision. To leave it there, orphan it in deleteOption`;
  return failed('RemovalFailed', message);
}

/** Removes what has left the bundle. Custom resources and webhooks go while their servers still run. */
export function prune(delivery: Delivery, retained: readonly Deliverable[]): Promise<Progress> {
  const wanted = new Set(delivery.entries.map(({ id }) => id));
  const disposable = retained.filter(({ id }) => needsDisposal(id) && !wanted.has(id));
  const underWay = [...delivery.works.values()].filter(isDisposal);
  const first = disposable.filter(
    ({ id }) => followsWorkloads(id) || underWay.some((work) => holds(work, id)),
  );
  return inTurn([
    () => disposeOf(first, delivery),
    () => (retained.length > disposable.length ? deliverPacked(delivery, disposable) : {}),
    () => disposeOf(disposable, delivery),
    () => removeLeftovers(delivery, () => true),
  ]);
}

/** Deletes each object that asks for it when the cluster refuses its change. It is then made again. */
export async function replaceImmutable(delivery: Delivery): Promise<Progress> {
  const { packed, adopted, release, readWork } = delivery;
  const disposals = [...delivery.works.values()].filter(isDisposal);
  const due = packedEntries(delivery).filter(({ id, hash, manifest }) => {
    const replaceable = isReplaceable(manifest) && !isKept(manifest, adopted.has(id));
    const disposal = disposals.find((work) => holds(work, id));
    // One that is wanted again while it is being deleted has to be gone first, too.
    if (disposal) return replaceable || isTerminating(disposal);
    const held = packed.get(id);
    return replaceable && held?.hash === hash && isRefusedAsImmutable(id, held.work);
  });
  if (due.length === 0) return {};
  const leaving = new Map<WorkSummary, Manifest[]>();
  for (const [work, ids] of byHolder(
    due.map(({ id }) => id),
    (id) => id,
    delivery,
  )) {
    leaving.set(work, await ownedBodies(work, ids, release.deleteOption, readWork));
  }
  return dispose(delivery, leaving);
}

/** Ends the disposal of what is wanted again. Its own work must have applied it first. */
export function cancelDisposals(delivery: Delivery): Promise<Progress> | Progress {
  const isWanted = (work: WorkSummary): boolean =>
    isDisposal(work) && delivery.entries.some(({ id }) => holds(work, id));
  return [...delivery.works.values()].some(isWanted) ? dispose(delivery, new Map()) : {};
}

/** Removes the works of Jobs that have left the bundle. No pod of another workload needs them. */
export function removeLeftoverRuns(delivery: Delivery): Promise<Progress> {
  return removeLeftovers(delivery, holdsRun);
}

async function removeLeftovers(
  { entries, works, naming, release, readWork }: Delivery,
  isDue: (work: WorkSummary) => boolean,
): Promise<Progress> {
  const wanted = new Set(
    entries.filter(({ hook, runsOnce }) => hook ?? runsOnce).map(({ id }) => naming.dedicated(id)),
  );
  const leftovers = [...works.values()].filter(
    (work) =>
      !naming.isPacked(work) && !isDisposal(work) && !wanted.has(work.metadata.name) && isDue(work),
  );
  if (leftovers.every(isTerminating)) return {};
  return {
    ...(await removeWorks(leftovers, release.deleteOption, naming, readWork)),
    cause: progressing('Removing', 'Removing Jobs and hooks that have left the bundle'),
  };
}

function disposeOf(objects: readonly Deliverable[], delivery: Delivery): Promise<Progress> {
  return dispose(
    delivery,
    byHolder(
      objects.map(({ manifest }) => manifest),
      idOf,
      delivery,
    ),
  );
}

function byHolder<T>(
  items: readonly T[],
  idOfItem: (item: T) => ManifestId,
  { packed }: Delivery,
): Map<WorkSummary, T[]> {
  const groups = new Map<WorkSummary, T[]>();
  for (const item of items) {
    const work = packed.get(idOfItem(item))?.work;
    if (work) groups.set(work, [...(groups.get(work) ?? []), item]);
  }
  return groups;
}
