import { RETRY_ANNOTATION } from '@keelson/api-keelson';
import type { ManifestWork } from '@keelson/api-ocm';
import type { ObjectMeta } from '@keelson/kube';
import { digest, groupKindOf, type WorkStep, type WorkSummary } from '@keelson/manifestwork';
import type { Entry } from '../release/entry.ts';
import type { Release } from '../release/release.ts';
import { changeOf, INSTALL_ANNOTATION, withoutInstallMark } from './change.ts';
import { judgeFor, worstOf, type Judge, type Obstacle } from './health.ts';
import { namingFor, type Naming } from './naming.ts';
import { render, type ClusterTarget } from './render.ts';
import { withHeldNamespaces } from './scope.ts';
import type { PluralOf } from './work-settings.ts';

/** Fetches a work whole from the API server. Only a move or a late orphaning needs it. */
export type ReadWork = (name: string) => Promise<ManifestWork | undefined>;

export interface StepInput extends ClusterTarget {
  readonly bundle: { readonly metadata: ObjectMeta };
  /** The bundle's works on this cluster, terminating ones included. */
  readonly works: readonly WorkSummary[];
  readonly readWork: ReadWork;
  /** This revision has been healthy here, so its hooks have run, whatever became of their works. */
  readonly passed?: boolean;
}

/** One release on its way to one cluster: all that the stages of a step share. */
export interface Delivery {
  readonly release: Release;
  readonly entries: readonly Entry[];
  readonly works: ReadonlyMap<string, WorkSummary>;
  readonly change: 'install' | 'upgrade';
  /** Annotations for each work that is not a hook's. */
  readonly marks: Record<string, string>;
  readonly passed: boolean;
  /** Changes with the revision and with each retry. A failed run is repeated once for each. */
  readonly attempt: string;
  readonly manifestLimit: number;
  readonly naming: Naming;
  readonly pluralOf: PluralOf;
  readonly judge: Judge;
  readonly readWork: ReadWork;
}

/** What a stage wants written, and why it is not finished. */
export interface Progress extends Partial<WorkStep> {
  readonly obstacle?: Obstacle | undefined;
}

export function deliveryOf(input: StepInput): Delivery {
  const { release, bundle, cluster, manifestLimit, readWork, passed = false } = input;
  const entries = withHeldNamespaces(render(input), input.works, release);
  const change = changeOf(input.works, release.revision);
  const works = change === 'upgrade' ? input.works.map(withoutInstallMark) : input.works;
  const reported = new Map(works.flatMap(({ agent }) => Object.entries(agent.plurals)));
  const pluralOf: PluralOf = (id) =>
    release.kinds.pluralOf(groupKindOf(id), reported.get(groupKindOf(id)));
  const isMarked = change === 'install' && entries.some(({ hook }) => hook);
  return {
    release,
    entries,
    works: new Map(works.map((work) => [work.metadata.name, work])),
    change,
    marks: isMarked ? { [INSTALL_ANNOTATION]: release.revision } : {},
    passed,
    attempt: digest([release.revision, bundle.metadata.annotations?.[RETRY_ANNOTATION]]),
    manifestLimit,
    naming: namingFor(bundle.metadata, cluster.metadata.name),
    pluralOf,
    judge: judgeFor(release, pluralOf),
    readWork,
  };
}

export function together(parts: readonly Progress[]): Progress {
  return {
    apply: parts.flatMap((part) => part.apply ?? []),
    delete: parts.flatMap((part) => part.delete ?? []),
    obstacle: worstOf(parts.map(({ obstacle }) => obstacle)),
  };
}
