import type { ManifestWork, ManifestWorkSpec } from '@keelson/api-ocm';
import type { ManifestId } from './identity.ts';
import type { Bin, Copy, Item } from './layout.ts';
import { orphans, stillOwned } from './orphaning.ts';
import { hasMetadata } from './owned-metadata.ts';
import { inApplyOrder } from './rank.ts';
import { specHashOf, type WorkSummary } from './summary.ts';

/** On a work that holds the old body of a moving object: the works that the object comes from. */
const MOVING_FROM_ANNOTATION = 'keelson.dev/moving-from';

/** What one work could safely become in this step. */
export interface Draft {
  readonly bin: Bin;
  readonly metadata: ManifestWork['metadata'];
  readonly settings: ManifestWorkSpec;
  /** A `Copy` stands for an old body, which a moving object keeps until it has arrived. */
  readonly content: readonly (Item | Copy)[];
  /** What the work holds now, and no work is to hold. */
  readonly dropped: readonly ManifestId[];
  /** `orphan`: the work must be told to leave some objects behind before it loses them. */
  readonly action: 'none' | 'wait' | 'orphan' | 'write' | 'delete';
}

export interface Surroundings {
  readonly limit: number;
  readonly works: ReadonlyMap<string, WorkSummary>;
  /** The bin that each wanted manifest belongs in. */
  readonly homes: ReadonlyMap<ManifestId, Bin>;
}

export function draftOf(
  bin: Bin,
  wantedMetadata: ManifestWork['metadata'],
  settings: ManifestWorkSpec,
  surroundings: Surroundings,
): Draft {
  const items = inApplyOrder(bin.items);
  const content = items.map((item) => oldBodyOf(item, bin, surroundings.limit) ?? item);
  const sources = items
    .filter((item, index) => content[index] !== item)
    .flatMap(({ copies }) => copies.filter(({ work }) => work !== bin.existing))
    .map(({ work }) => work.metadata.name);
  const movingFrom = { [MOVING_FROM_ANNOTATION]: [...new Set(sources)].sort().join() };
  const metadata =
    sources.length === 0
      ? wantedMetadata
      : { ...wantedMetadata, annotations: { ...wantedMetadata.annotations, ...movingFrom } };
  const held = bin.existing?.manifests.map(({ id }) => id) ?? [];
  const dropped = held.filter((id) => !surroundings.homes.has(id));
  const draft = { bin, metadata, settings, content, dropped };
  return { ...draft, action: actionFor(draft, surroundings) };
}

/** Two works that hold different bodies overwrite each other, so a moving object does not change. */
function oldBodyOf({ id, hash, copies }: Item, { existing }: Bin, limit: number): Copy | undefined {
  if (copies.every(({ work }) => work === existing)) return undefined;
  const copy = copies.find(({ work }) => work === existing) ?? copies[0];
  if (!copy || copy.hash === hash || copy.size > limit) return undefined;
  // A body that the cluster refuses overwrites nothing, and to wait for it would be to wait for ever.
  return existing?.agent.manifests[id]?.applyError === undefined ? copy : undefined;
}

function actionFor(
  { bin, metadata, settings, content, dropped }: Omit<Draft, 'action'>,
  { works, homes }: Surroundings,
): Draft['action'] {
  const { existing } = bin;
  if (!existing) return 'write';
  const isCurrent =
    existing.specHash === specHashOf(content, settings) && hasMetadata(existing.metadata, metadata);
  if (isCurrent && content.length > 0) return 'none';

  const held = existing.manifests.map(({ id }) => id);
  const moving = held.filter((id) => homes.has(id) && homes.get(id) !== bin);
  if (!moving.every((id) => hasApplied(homes.get(id)?.existing, id))) return 'wait';
  if (sourcesOf(existing).some((name) => isBehind(works.get(name)))) return 'wait';

  // The agent orphans an object when it applies it, which must come before the object is dropped.
  const isOrphaned = (id: ManifestId): boolean => orphans(existing, id);
  if (dropped.some((id) => orphans(existing, id, settings.deleteOption) && !isOrphaned(id)))
    return 'orphan';
  if (stillOwned(existing, dropped).length > 0) return 'orphan';
  if (isBehind(existing) && dropped.some(isOrphaned)) return 'wait';
  return content.length > 0 ? 'write' : 'delete';
}

function hasApplied(work: WorkSummary | undefined, id: ManifestId): boolean {
  return work?.agent.applied === true && work.manifests.some((manifest) => manifest.id === id);
}

function sourcesOf(work: WorkSummary): string[] {
  return work.metadata.annotations?.[MOVING_FROM_ANNOTATION]?.split(',') ?? [];
}

/** The agent is still acting on an earlier generation. */
function isBehind(work: WorkSummary | undefined): boolean {
  return work !== undefined && work.agent.seen && !work.agent.current;
}
