import type { Manifest } from '@keelson/api-ocm';
import {
  type BuildResult,
  isTerminating,
  WorkBuilder,
  type WorkSummary,
} from '@keelson/manifestwork';
import type { Entry } from '../release/entry.ts';
import { isFoundation } from './change.ts';
import type { Delivery, Progress } from './delivery.ts';
import { applying, progressing, worstOf, type Obstacle } from './health.ts';
import { deleteOptionOf, manifestConfigsOf } from './work-settings.ts';

export interface PackedProgress extends Progress {
  readonly prerequisitesApplied: boolean;
  /** Every packed manifest is applied as wanted, healthy or not. */
  readonly applied: boolean;
}

/** Delivers the manifests that share works: all but the hooks and what runs once. */
export async function deliverPacked(delivery: Delivery): Promise<PackedProgress> {
  const entries = packedEntries(delivery);
  const works = packedWorks(delivery);
  const result = await build(delivery, entries, works, (index) => delivery.naming.packed(index));
  const rewritten = new Set(result.apply.map(({ metadata }) => metadata.name));
  const standing = works.filter(
    (work) => !isTerminating(work) && !rewritten.has(work.metadata.name),
  );
  const holders = new Map(
    standing.flatMap((work) => work.manifests.map(({ hash }) => [hash, work] as const)),
  );
  // Only a wanted body is judged: what an earlier revision did wrong is not this one's failure.
  const obstacles = entries.map((entry): Obstacle | undefined => {
    const holder = holders.get(entry.hash);
    return holder ? delivery.judge(entry, holder) : applying(entry.id);
  });
  const isSettled = result.done && result.apply.length + result.delete.length === 0;
  const unsettled = progressing(
    'Repacking',
    'Waiting for objects to change work, or to be removed',
  );
  return {
    apply: result.apply,
    delete: result.delete,
    obstacle: worstOf([...obstacles, isSettled ? undefined : unsettled]),
    prerequisitesApplied: result.prerequisitesApplied,
    applied: isSettled && standing.every(({ agent }) => agent.applied),
  };
}

/** Sends new Namespaces and CRDs ahead of the hooks, and changes nothing that is on the cluster. */
export async function deliverFoundation(delivery: Delivery): Promise<Progress> {
  const works = packedWorks(delivery).filter((work) => !isTerminating(work));
  const held = new Set(works.flatMap(({ manifests }) => manifests.map(({ id }) => id)));
  const missing = packedEntries(delivery).filter(({ id }) => isFoundation(id) && !held.has(id));
  const isUnderWay = works.some(
    ({ agent, manifests }) => !agent.current && manifests.every(({ id }) => isFoundation(id)),
  );
  if (missing.length === 0 && !isUnderWay) return {};

  const unused: string[] = [];
  for (let index = 0; unused.length < missing.length; index++) {
    const name = delivery.naming.packed(index);
    if (!delivery.works.has(name)) unused.push(name);
  }
  const { apply } = await build(delivery, missing, [], (index) => unused[index] ?? '');
  const message = 'Waiting for the agent to apply the Namespaces and CRDs that hooks may need';
  return { apply, obstacle: progressing('Applying', message) };
}

function build(
  { release, manifestLimit, naming, marks, pluralOf, readWork }: Delivery,
  entries: readonly Entry[],
  existing: readonly WorkSummary[],
  nameOf: (index: number) => string,
): Promise<BuildResult> {
  const byManifest = new Map(entries.map((entry) => [entry.manifest, entry]));
  const entriesOf = (manifests: readonly Manifest[]): Entry[] =>
    manifests.flatMap((manifest) => byManifest.get(manifest) ?? []);
  return new WorkBuilder({ limit: manifestLimit }).buildReading(
    [...byManifest.keys()],
    (index) => naming.metadata(nameOf(index), marks),
    ({ metadata }) => readWork(metadata.name),
    {
      existing,
      ordered: true,
      executor: release.executor,
      manifestConfigs: (manifests) => manifestConfigsOf(entriesOf(manifests), release, pluralOf),
      deleteOption: (manifests) => deleteOptionOf(entriesOf(manifests), release, pluralOf),
    },
  );
}

function packedEntries({ entries }: Delivery): Entry[] {
  return entries.filter(({ hook, runsOnce }) => !hook && !runsOnce);
}

export function packedWorks({ works, naming }: Delivery): WorkSummary[] {
  return [...works.values()].filter((work) => naming.isPacked(work));
}
