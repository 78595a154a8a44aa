import type { ManifestWork } from '@keelson/api-ocm';
import {
  type AgentReport,
  isTerminating,
  type ManifestId,
  orphans,
  summarize,
  type WorkStep,
  type WorkSummary,
} from '@keelson/manifestwork';
import type { StepInput } from './delivery.ts';
import { stepWith } from './next-step.ts';
import { nextRemoval, type RemovalInput } from './removal.ts';
import type { Cause } from './row/cause.ts';

export interface Rehearsal {
  /** The works as they would end up. */
  readonly works: readonly ManifestWork[];
  /** The objects that at some point would be in no work, and what the agent would do with each. */
  readonly released: ReadonlyMap<ManifestId, 'deleted' | 'orphaned'>;
  readonly hold?: Cause;
}

type Given<Input> = Omit<Input, 'works' | 'readWork'> & { works: readonly ManifestWork[] };

/** Takes the operator's own steps against a hub in memory, on which everything succeeds at once. */
export async function rehearse(input: Given<StepInput>): Promise<Rehearsal> {
  const hub = new InMemoryHub(input.works);
  for (;;) {
    const step = await stepWith({ ...input, ...hub.view() }, { judge: () => undefined });
    if (step.state === 'Held') return { works: input.works, released: new Map(), hold: step };
    if (!hub.take(step)) return hub.outcome();
  }
}

/** The same, for taking a bundle off a cluster. */
export async function rehearseRemoval(input: Given<RemovalInput>): Promise<Rehearsal> {
  const hub = new InMemoryHub(input.works);
  for (;;) {
    if (!hub.take(await nextRemoval({ ...input, ...hub.view() }))) return hub.outcome();
  }
}

class InMemoryHub {
  readonly #works = new Map<string, ManifestWork & WorkSummary>();
  readonly #summaries = new Map<string, WorkSummary>();
  readonly #released = new Map<ManifestId, 'deleted' | 'orphaned'>();

  constructor(works: readonly ManifestWork[]) {
    for (const work of works) this.#put(work);
  }

  view(): Pick<StepInput, 'works' | 'readWork'> {
    return {
      works: [...this.#summaries.values()],
      readWork: (name) => Promise.resolve(this.#works.get(name)),
    };
  }

  /** Whether the step had anything to write. */
  take(step: WorkStep): boolean {
    const touched = [...step.apply, ...step.delete];
    const before = touched.flatMap(({ metadata }) => this.#summaries.get(metadata.name) ?? []);
    for (const work of step.apply) this.#put(work);
    for (const { metadata } of step.delete) {
      this.#works.delete(metadata.name);
      this.#summaries.delete(metadata.name);
    }
    const held = new Set(
      this.view().works.flatMap(({ manifests }) => manifests.map(({ id }) => id)),
    );
    for (const work of before) {
      for (const { id } of work.manifests) {
        if (!held.has(id)) this.#released.set(id, orphans(work, id) ? 'orphaned' : 'deleted');
      }
    }
    return touched.length > 0;
  }

  outcome(): Rehearsal {
    return { works: [...this.#works.values()], released: this.#released };
  }

  #put(work: ManifestWork): void {
    const { creationTimestamp } =
      this.#summaries.get(work.metadata.name)?.metadata ?? work.metadata;
    const summary = summarize({ ...work, metadata: { ...work.metadata, creationTimestamp } });
    if (isTerminating(summary)) return;
    const { name } = work.metadata;
    const earlier = this.#summaries.get(name)?.agent;
    const agent = {
      ...summary.agent,
      seen: true,
      current: true,
      applied: true,
      manifests: withoutErrors(earlier?.manifests ?? summary.agent.manifests),
      plurals: { ...earlier?.plurals, ...summary.agent.plurals },
      clusterScoped: earlier?.clusterScoped ?? summary.agent.clusterScoped,
    };
    // The builder is given a work whole when it needs a body, and has to find it applied then too.
    this.#works.set(name, { ...work, ...summary, agent });
    this.#summaries.set(name, { ...summary, agent });
  }
}

/** What the agent has seen of an object still decides how its work is set up. */
function withoutErrors(reports: AgentReport['manifests']): AgentReport['manifests'] {
  return Object.fromEntries(
    Object.entries(reports).map(([id, { feedback, earlierFeedback, createdAt }]) => [
      id,
      { feedback, earlierFeedback, createdAt },
    ]),
  );
}
