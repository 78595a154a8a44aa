import type { DeleteOption } from '@keelson/api-ocm';
import type { ObjectMeta } from '@keelson/kube';
import { groupKindOf, WorkBuilder, type WorkStep, type WorkSummary } from '@keelson/manifestwork';
import { JOB } from '../release/health-rules.ts';
import { runOf } from './change.ts';
import type { ReadWork } from './delivery.ts';
import { namingFor, type Naming } from './naming.ts';

export interface RemovalInput {
  readonly bundle: { metadata: ObjectMeta; spec: { deleteOption?: DeleteOption | undefined } };
  /** The bundle's works on one cluster, terminating ones included. */
  readonly works: readonly WorkSummary[];
  readonly readWork: ReadWork;
}

/**
 * The next step in taking a bundle off a cluster: dependants go first, and the bundle's present
 * `deleteOption` reaches the agent before any work that it affects is deleted. Repeat until no work is left.
 */
export async function nextRemoval({ bundle, works, readWork }: RemovalInput): Promise<WorkStep> {
  const naming = namingFor(bundle.metadata, works[0]?.metadata.namespace ?? '');
  return removeWorks(works, bundle.spec.deleteOption, naming, readWork);
}

export async function removeWorks(
  works: readonly WorkSummary[],
  deleteOption: DeleteOption | undefined,
  naming: Naming,
  readWork: ReadWork,
): Promise<WorkStep> {
  const remove = (existing: WorkSummary[], option?: DeleteOption): Promise<WorkStep> =>
    new WorkBuilder().buildReading(
      [],
      (index) => naming.metadata(naming.packed(index)),
      ({ metadata }) => readWork(metadata.name),
      { existing, ordered: true, deleteOption: option },
    );
  // The agent never applies a finished run again, so it is too late to orphan one.
  const runs = await remove(works.filter(holdsRun));
  const others = await remove(
    works.filter((work) => !holdsRun(work)),
    deleteOption,
  );
  return { apply: [...runs.apply, ...others.apply], delete: [...runs.delete, ...others.delete] };
}

function holdsRun(work: WorkSummary): boolean {
  return (
    work.agent.complete ||
    runOf(work) !== undefined ||
    work.manifests.some(({ id }) => groupKindOf(id) === JOB)
  );
}
