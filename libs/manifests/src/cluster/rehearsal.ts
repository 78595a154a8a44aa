import type { ManifestWork } from '@keelson/apis/ocm';
import {
  groupKindOf,
  idOf,
  isTerminating,
  parseId,
  summarize,
  type WorkSummary,
} from '@keelson/manifestwork';
import type { StepInput } from './delivery.ts';
import { stepWith } from './next-step.ts';
import { nextRemoval, type RemovalInput } from './removal.ts';
import type { Hold } from './render.ts';

export interface Rehearsal {
  /** The works as they would end up. */
  readonly works: readonly ManifestWork[];
  /** The works that would be deleted on the way, as they would last stand. A rerun is among them. */
  readonly deleted: readonly ManifestWork[];
  readonly hold?: Hold;
}

type Given<Input> = Omit<Input, 'works' | 'readWork'> & { works: readonly ManifestWork[] };

/** Takes the operator's own steps against a hub in memory, on which everything succeeds at once. */
export async function rehearse(input: Given<StepInput>): Promise<Rehearsal> {
  const hub = new ObligingHub(input.works);
  for (;;) {
    const step = await stepWith({ ...input, ...hub.view() }, { judge: () => undefined });
    if (step.state === 'Held') return { works: input.works, deleted: [], hold: step };
    if (!hub.take(step)) return hub.outcome();
  }
}

/** The same, for taking a bundle off a cluster. */
export async function rehearseRemoval(input: Given<RemovalInput>): Promise<Rehearsal> {
  const hub = new ObligingHub(input.works);
  while (hub.take(await nextRemoval({ ...input, ...hub.view() })));
  return hub.outcome();
}

class ObligingHub {
  readonly #works = new Map<string, { work: ManifestWork; summary: WorkSummary }>();
  readonly #deleted: ManifestWork[] = [];

  constructor(works: readonly ManifestWork[]) {
    for (const work of works) if (!isTerminating(summarize(work))) this.#put(work);
  }

  view(): Pick<StepInput, 'works' | 'readWork'> {
    return {
      works: Array.from(this.#works.values(), ({ summary }) => summary),
      readWork: (name) => Promise.resolve(this.#works.get(name)?.work),
    };
  }

  /** Whether the step had anything to write. */
  take(step: { apply: ManifestWork[]; delete: WorkSummary[] }): boolean {
    for (const work of step.apply) this.#put(work);
    for (const { metadata } of step.delete) {
      const gone = this.#works.get(metadata.name);
      if (gone) this.#deleted.push(gone.work);
      this.#works.delete(metadata.name);
    }
    return step.apply.length + step.delete.length > 0;
  }

  outcome(): Rehearsal {
    return { works: Array.from(this.#works.values(), ({ work }) => work), deleted: this.#deleted };
  }

  #put(given: ManifestWork): void {
    const { name, generation = 1 } = given.metadata;
    const applied = {
      type: 'Applied',
      status: 'True',
      reason: '',
      message: '',
      lastTransitionTime: '',
    } as const;
    const known =
      this.#works.get(name)?.work.status?.resourceStatus?.manifests ??
      given.status?.resourceStatus?.manifests;
    const plurals = new Map(
      known?.map(({ resourceMeta: { group, kind, resource } }) => [
        `${group ?? ''}/${kind ?? ''}`,
        resource,
      ]),
    );
    const manifests = (given.spec.workload?.manifests ?? []).map((manifest, ordinal) => {
      const id = idOf(manifest);
      return { resourceMeta: { ordinal, ...parseId(id), resource: plurals.get(groupKindOf(id)) } };
    });
    const work = {
      ...given,
      metadata: { ...given.metadata, generation },
      status: {
        conditions: [{ ...applied, observedGeneration: generation }],
        resourceStatus: { manifests },
      },
    };
    this.#works.set(name, { work, summary: summarize(work) });
  }
}
