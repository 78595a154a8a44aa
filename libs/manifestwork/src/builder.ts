import type {
  DeleteOption,
  Executor,
  Manifest,
  ManifestConfig,
  ManifestWork,
  ManifestWorkSpec,
} from '@keelson/api-ocm';
import type { WorkApplier } from './applier.ts';
import { compareText } from './digest.ts';
import { draftOf, type Draft } from './draft.ts';
import { layOut, type Bin } from './layout.ts';
import { dueNow, prerequisitesApplied } from './order.ts';
import { inApplyOrder } from './rank.ts';
import { stepOf, type WorkStep } from './step.ts';
import { isTerminating, summarize, type WorkSummary } from './summary.ts';
import { indexWanted } from './wanted.ts';

/** Gives the metadata of the nth work. Only the name may depend on the index. */
export type MetaForIndex = (index: number) => ManifestWork['metadata'];

/** One value for every work, or a function of the manifests in each. */
type PerWork<T> = T | ((manifests: readonly Manifest[]) => T | undefined);

export interface BuildOptions {
  /** All the works of the last build that are still on the hub, terminating ones included. */
  existing?: readonly (ManifestWork | WorkSummary)[];
  manifestConfigs?: PerWork<ManifestConfig[]>;
  deleteOption?: PerWork<DeleteOption>;
  executor?: Executor;
  /** Added to the annotations from `metaForIndex`. */
  annotations?: Record<string, string>;
  /** Hold dependants until their prerequisites are applied, and delete last, in reverse. Default off. */
  ordered?: boolean;
}

export interface BuildResult extends WorkStep {
  /** This step is the last. If not, build again when a work changes. */
  done: boolean;
  /** Works that were given as summaries, but whose bodies this step needs. Build again with them whole. */
  unread: string[];
  /** The agent has applied every Namespace, CRD, ServiceAccount, ConfigMap and the like. */
  prerequisitesApplied: boolean;
  builtFrom: readonly WorkSummary[];
}

const DEFAULT_LIMIT = 51_200;

/** Packs manifests into ManifestWorks, and changes those works without ever losing an object. */
export class WorkBuilder {
  readonly #limit: number;

  /** `limit` is the most bytes of manifests in one work. Works are filled to 80% of it. */
  constructor({ limit = DEFAULT_LIMIT }: { limit?: number } = {}) {
    if (!Number.isInteger(limit) || limit <= 0) {
      throw new RangeError(`The limit must be a positive number of bytes, not ${limit}`);
    }
    this.#limit = limit;
  }

  /** The next safe step from the existing works to the manifests. It does no I/O. */
  build(
    manifests: readonly Manifest[],
    metaForIndex: MetaForIndex,
    options: BuildOptions = {},
  ): BuildResult {
    const { existing = [], ordered = false } = options;
    const limit = this.#limit;
    const summaries = existing.map(summarize).sort(byName);
    const live = summaries.filter((work) => !isTerminating(work));
    const bins = layOut(indexWanted(manifests, limit), live, { limit, ordered });
    const surroundings = {
      limit,
      works: new Map(live.map((work) => [work.metadata.name, work])),
      homes: new Map(bins.flatMap((bin) => bin.items.map(({ id }) => [id, bin] as const))),
    };
    const metadataOf = namer(metaForIndex, summaries, options.annotations);
    const drafts = bins.map((bin) =>
      draftOf(bin, metadataOf(bin), settingsOf(bin, options), surroundings),
    );
    const due = new Set(
      ordered
        ? dueNow(drafts, summaries.filter(isTerminating))
        : drafts.filter(({ action }) => action !== 'wait'),
    );
    const { unread, ...step } = stepOf(
      drafts.filter((draft) => due.has(draft)),
      existing,
    );
    const isFinal = (draft: Draft): boolean =>
      !draft.content.some((entry) => 'work' in entry) &&
      (draft.action === 'none' || (draft.action !== 'orphan' && due.has(draft)));
    return {
      ...step,
      unread,
      builtFrom: summaries,
      done: unread.length === 0 && drafts.every(isFinal),
      prerequisitesApplied: prerequisitesApplied(drafts),
    };
  }

  /** Like `build`, but fetches the bodies that a step needs, so that summaries are always enough. */
  async buildReading(
    manifests: readonly Manifest[],
    metaForIndex: MetaForIndex,
    read: (work: WorkSummary) => Promise<ManifestWork | undefined>,
    options: BuildOptions = {},
  ): Promise<BuildResult> {
    const result = this.build(manifests, metaForIndex, options);
    if (result.unread.length === 0) return result;
    const existing: (ManifestWork | WorkSummary)[] = [];
    for (const work of options.existing ?? []) {
      const whole = result.unread.includes(work.metadata.name) ? await read(summarize(work)) : work;
      if (whole) existing.push(whole);
    }
    return this.buildReading(manifests, metaForIndex, read, { ...options, existing });
  }

  /** Builds the next step and carries it out. If an apply fails, nothing is deleted. */
  async buildAndApply(
    manifests: readonly Manifest[],
    metaForIndex: MetaForIndex,
    applier: WorkApplier,
    options: BuildOptions = {},
  ): Promise<BuildResult> {
    const read = (work: WorkSummary): Promise<ManifestWork | undefined> => applier.read(work);
    const result = await this.buildReading(manifests, metaForIndex, read, options);
    await applier.applyStep(result);
    return result;
  }
}

/** Shorter names first, so that `app-10` follows `app-9`. */
function byName({ metadata: a }: WorkSummary, { metadata: b }: WorkSummary): number {
  return a.name.length - b.name.length || compareText(a.name, b.name);
}

/** An existing work keeps its name, and a new one gets a name that no work has. */
function namer(
  metaForIndex: MetaForIndex,
  works: readonly WorkSummary[],
  annotations: Record<string, string> | undefined,
): (bin: Bin) => ManifestWork['metadata'] {
  const taken = new Set(works.map(({ metadata }) => metadata.name));
  let index = 0;
  const unused = (): ManifestWork['metadata'] => {
    for (let attempt = 0; attempt <= taken.size; attempt++) {
      const metadata = metaForIndex(index++);
      if (taken.has(metadata.name)) continue;
      taken.add(metadata.name);
      return metadata;
    }
    throw new TypeError('metaForIndex must give each index a name of its own');
  };
  return ({ existing }) => {
    const metadata = existing ? { ...metaForIndex(0), name: existing.metadata.name } : unused();
    return annotations
      ? { ...metadata, annotations: { ...metadata.annotations, ...annotations } }
      : metadata;
  };
}

function settingsOf(bin: Bin, options: BuildOptions): ManifestWorkSpec {
  const bodies = inApplyOrder(bin.items).map(({ body }) => body);
  const resolve = <T extends object>(option: PerWork<T> | undefined): T | undefined =>
    typeof option === 'function' ? option(bodies) : option;
  const manifestConfigs = resolve(options.manifestConfigs);
  const deleteOption = resolve(options.deleteOption);
  return {
    ...(manifestConfigs && { manifestConfigs }),
    ...(deleteOption && { deleteOption }),
    ...(options.executor && { executor: options.executor }),
  };
}
