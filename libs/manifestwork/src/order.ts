import type { Draft } from './draft.ts';
import type { ManifestId } from './identity.ts';
import { rankOf, Tier, tierOf } from './rank.ts';
import type { WorkSummary } from './summary.ts';

/** A write that only takes things away comes after all that may replace them. */
const REMOVAL_TIER = Tier.dependant + 1;

/** The agent applies works in no order, so an order between them has to be kept on the hub. */
export function dueNow(drafts: readonly Draft[], terminating: readonly WorkSummary[]): Draft[] {
  const writes = writesDue(drafts);
  const deletions = drafts.filter(({ action }) => action === 'delete');
  const replacementsApplied = drafts.every(
    ({ action, bin }) =>
      bin.items.length === 0 || (action === 'none' && bin.existing?.agent.applied === true),
  );
  const going = [
    ...terminating,
    ...drafts.flatMap(({ bin }) => (bin.items[0] ? [] : (bin.existing ?? []))),
  ];
  const rankDue = Math.max(...going.map(lowestRankOf));
  return [
    ...writes,
    ...drafts.filter(({ action }) => action === 'orphan'),
    ...deletions.filter(
      ({ bin: { existing, moving } }) =>
        moving || (replacementsApplied && existing && lowestRankOf(existing) >= rankDue),
    ),
  ];
}

/** Whether everything that a workload may need is on the cluster, as wanted. */
export function prerequisitesApplied(drafts: readonly Draft[]): boolean {
  return drafts.every((draft) => lowestPendingTier(draft) >= Tier.dependant);
}

function writesDue(drafts: readonly Draft[]): Draft[] {
  const pending = drafts
    .map((draft) => ({ draft, tier: lowestPendingTier(draft) }))
    .sort((a, b) => a.tier - b.tier);
  const writes = drafts.filter(({ action }) => action === 'write');
  const due = writes.filter((write) => {
    const elsewhere = pending.find(({ draft }) => draft !== write)?.tier ?? Infinity;
    return write.bin.moving || Math.max(...tiersWrittenBy(write)) <= elsewhere;
  });
  if (due.length > 0) return due;

  // Works that each hold something another one needs: those with the most basic change go first.
  const underWay = pending.find(({ draft }) => draft.action !== 'write')?.tier ?? Infinity;
  const lowest = writes.map((write) => Math.min(...tiersWrittenBy(write)));
  const first = Math.min(...lowest);
  return first < underWay ? writes.filter((_, index) => lowest[index] === first) : [];
}

function tiersWrittenBy(draft: Draft): number[] {
  const changed = changedIn(draft);
  if (changed.length > 0) return changed.map(tierOf);
  const removes = (draft.bin.existing?.manifests.length ?? 0) > draft.content.length;
  return [removes ? REMOVAL_TIER : Tier.foundation];
}

/** The lowest tier of the manifests that a work has yet to be given, or to apply. */
function lowestPendingTier(draft: Draft): number {
  const agent = draft.bin.existing?.agent;
  const unconfirmed = draft.bin.items
    .map(({ id }) => id)
    .filter((id) => !agent?.current || agent.manifests[id]?.applyError !== undefined);
  return Math.min(REMOVAL_TIER, ...[...changedIn(draft), ...unconfirmed].map(tierOf));
}

function changedIn({ bin }: Draft): ManifestId[] {
  const held = new Set(bin.existing?.manifests.map(({ hash }) => hash));
  return bin.items.filter(({ hash }) => !held.has(hash)).map(({ id }) => id);
}

function lowestRankOf(work: WorkSummary): number {
  return Math.min(...work.manifests.map(({ id }) => rankOf(id)));
}
