import { compareText } from './digest.ts';
import { BuildError } from './errors.ts';
import { describeId, groupKindOf, type ManifestId } from './identity.ts';
import type { ManifestSummary } from './manifest-summary.ts';
import { orphans } from './orphaning.ts';
import { CRD, inApplyOrder, tierOf } from './rank.ts';
import { RoomIndex } from './room-index.ts';
import type { WorkSummary } from './summary.ts';
import type { WantedManifest } from './wanted.ts';

/** A manifest as some work holds it now. */
export interface Copy extends ManifestSummary {
  readonly work: WorkSummary;
}

export interface Item extends WantedManifest {
  readonly copies: readonly Copy[];
}

/** A work as it should end up. One with no `existing` is new, and one with no items is to go. */
export interface Bin {
  readonly existing?: WorkSummary;
  readonly items: Item[];
  load: number;
  /** An object is on its way in or out, so it takes nothing new. */
  moving: boolean;
}

export interface LayoutRules {
  readonly limit: number;
  /** Never put a new dependant in an earlier work than something that it may depend on. */
  readonly ordered: boolean;
}

/** The rest is left for manifests to grow into. */
const FILL_RATIO = 0.8;
/** The agent writes about 1 KB of status per manifest, and etcd stores a work and its status in 1.5 MiB. */
const MAX_MANIFESTS_PER_WORK = 500;

/** Decides which work each manifest belongs in. `works` are the live ones, in a fixed order. */
export function layOut(
  wanted: ReadonlyMap<ManifestId, WantedManifest>,
  works: readonly WorkSummary[],
  rules: LayoutRules,
): Bin[] {
  const items = withCopies(wanted, works);
  const bins = new Map<WorkSummary, Bin>(
    works.map((existing) => [existing, { ...emptyBin(), existing }]),
  );
  const holdersOf = (item: Item): Bin[] => item.copies.flatMap(({ work }) => bins.get(work) ?? []);
  const movers: Item[] = [];

  for (const item of items.filter(({ copies }) => copies.length === 1)) {
    for (const bin of holdersOf(item)) add(bin, item, item.size);
  }
  // An object in two works is halfway through a move. It returns to the fuller one if it fits there.
  for (const item of largestFirst(items.filter(({ copies }) => copies.length > 1))) {
    const size = sizeWhileMoving(item, rules.limit);
    const holders = holdersOf(item).sort((a, b) => b.load - a.load);
    const keeper = holders.find(({ load }) => load + size <= rules.limit);
    for (const bin of holders) bin.moving = true;
    if (keeper) add(keeper, item, size);
    else movers.push(item);
  }
  for (const bin of bins.values()) movers.push(...shed(bin, rules.limit));

  // Movers get works of their own: no other manifest's failure can hold up the move.
  const destinations: Bin[] = [];
  fill(destinations, movers, (item) => sizeWhileMoving(item, rules.limit), rules);
  for (const bin of destinations) bin.moving = true;

  const settled = [...bins.values()].filter(({ moving }) => !moving);
  const unplaced = items.filter(({ copies }) => copies.length === 0);
  fill(settled, unplaced, ({ size }) => size, rules);
  return [...bins.values(), ...destinations, ...settled.filter(({ existing }) => !existing)];
}

function withCopies(
  wanted: ReadonlyMap<ManifestId, WantedManifest>,
  works: readonly WorkSummary[],
): Item[] {
  const items = new Map<ManifestId, WantedManifest & { copies: Copy[] }>();
  for (const { id, hash, size, body } of wanted.values()) {
    items.set(id, { id, hash, size, body, copies: [] });
  }
  for (const work of works) {
    for (const { id, hash, size } of work.manifests) {
      const copies = items.get(id)?.copies;
      if (copies && copies.at(-1)?.work !== work) copies.push({ id, hash, size, work });
    }
  }
  return [...items.values()];
}

/** Takes as few manifests as possible out of a work that has outgrown the limit. */
function shed(bin: Bin, limit: number): Item[] {
  if (bin.load <= limit) return [];
  const isCrd = ({ id }: Item): boolean => groupKindOf(id) === CRD;
  const candidates = largestFirst(bin.items);
  const others = candidates.filter((item) => !isCrd(item));
  // The agent may not patch a CRD, so it cannot hand one over. An orphaned CRD needs no handing over.
  const orphanedCrds = candidates.filter(
    (item) => isCrd(item) && bin.existing && orphans(bin.existing, item.id),
  );
  const movers: Item[] = [];
  for (const item of [...others, ...orphanedCrds]) {
    if (bin.load <= limit) break;
    bin.items.splice(bin.items.indexOf(item), 1);
    bin.load -= item.size;
    movers.push(item);
  }
  if (bin.load > limit) {
    throw new BuildError(
      'UnmovableCRD',
      `${bin.items.map(({ id }) => describeId(id)).join(', ')} no longer fit in one work of ${limit} bytes, and a CRD that a work owns cannot move: orphan them first, then make this change`,
    );
  }
  bin.moving = true;
  return movers;
}

/**
 * First fit, in apply order, opening works as needed. Whichever of the works are written first, the
 * manifests that remain are placed the same way the next time.
 */
function fill(
  bins: Bin[],
  items: readonly Item[],
  sizeOf: (item: Item) => number,
  { limit, ordered }: LayoutRules,
): void {
  const budget = Math.floor(limit * FILL_RATIO);
  const roomIn = ({ load, items: held }: Bin): number =>
    held.length < MAX_MANIFESTS_PER_WORK ? budget - load : 0;
  const room = new RoomIndex(bins.length + items.length);
  for (const [position, bin] of bins.entries()) room.set(position, roomIn(bin));
  let tier = 0;
  for (const item of inApplyOrder(items)) {
    if (ordered && tierOf(item.id) > tier) {
      tier = tierOf(item.id);
      for (let closed = lastWithPrerequisite(bins, tier) - 1; closed >= 0; closed--)
        room.set(closed, 0);
    }
    const size = sizeOf(item);
    const position = room.firstWith(size) ?? bins.length;
    const bin = (bins[position] ??= emptyBin());
    add(bin, item, size);
    room.set(position, roomIn(bin));
  }
}

function lastWithPrerequisite(bins: readonly Bin[], tier: number): number {
  return bins.findLastIndex(({ items }) => items.some(({ id }) => tierOf(id) < tier));
}

/** A moving object travels with its old body and gets the new one afterwards: both must fit. */
function sizeWhileMoving({ size, copies }: Item, limit: number): number {
  return Math.max(size, ...copies.map((copy) => copy.size).filter((other) => other <= limit));
}

function largestFirst(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => b.size - a.size || compareText(a.id, b.id));
}

function emptyBin(): Bin {
  return { items: [], load: 0, moving: false };
}

function add(bin: Bin, item: Item, size: number): void {
  bin.items.push(item);
  bin.load += size;
}
