import type { ManagedCluster, Manifest, ManifestWork } from '@keelson/api-ocm';
import {
  digest,
  groupKindOf,
  guessPlural,
  idOf,
  orphans,
  parseId,
  summarize,
  type WorkStep,
} from '@keelson/manifestwork';
import { nextRemoval, nextStep, type Release } from '../index.ts';

type Values = Record<string, string | number>;

const NOW = '2026-03-01T12:00:00Z';

export const HEALTHY: Values = {
  generation: 1,
  observed: 1,
  complete: 'True',
  phase: 'Succeeded',
  established: 'True',
  status: 'True',
};

/** The works of one cluster, with an agent that reports whatever a test tells it to. */
export class Edge {
  readonly works = new Map<string, ManifestWork>();
  /** Such as `+migrate`, `~web,db` and `-migrate`: the objects of each work created, changed or deleted. */
  log: string[] = [];
  /** Feedback that replaces the healthy one, by object name. */
  feedback: Record<string, Values> = {};
  applyErrors: Record<string, string> = {};
  /** Objects that a finalizer holds, so that their work stays when it is deleted. */
  finalized: string[] = [];
  /** The status of an object's Available condition, if it is to have one. */
  available: Record<string, 'False' | 'Unknown'> = {};
  /** Kinds that the agent finds to have no namespace. */
  clusterScoped: string[] = [];
  bundle = {
    metadata: { namespace: 'platform', name: 'shop', annotations: {} as Record<string, string> },
  };
  cluster = {
    metadata: { name: 'edge-1', labels: { domain: 'eu.example.com' } },
    spec: {},
  } as unknown as ManagedCluster;
  manifestLimit = 512_000;
  passed = false;

  readonly #readWork = async (name: string) => this.works.get(name);

  next(release: Release) {
    const { bundle, cluster, manifestLimit, passed } = this;
    return nextStep({
      release,
      bundle,
      cluster,
      manifestLimit,
      passed,
      works: this.#summaries(),
      readWork: this.#readWork,
    });
  }

  /** Steps until there is nothing to write, and starts the log afresh. */
  async deliver(release: Release) {
    this.log = [];
    for (let count = 0; count < 50; count++) {
      this.report();
      const step = await this.next(release);
      if (!this.write(step)) return step;
    }
    throw new Error(`The steps never end: ${this.log.join(' ')}`);
  }

  async remove(spec = {}) {
    this.log = [];
    const bundle = { ...this.bundle, spec };
    for (let count = 0; count < 50; count++) {
      this.report();
      const step = await nextRemoval({
        bundle,
        works: this.#summaries(),
        readWork: this.#readWork,
      });
      if (!this.write(step)) return step;
    }
    throw new Error(`The steps never end: ${this.log.join(' ')}`);
  }

  /** The objects that the agent would leave behind. */
  orphaned(): string[] {
    return this.#summaries().flatMap((work) =>
      work.manifests.filter(({ id }) => orphans(work, id)).map(({ id }) => parseId(id).name),
    );
  }

  workOf(name: string): ManifestWork {
    return [...this.works.values()].find((work) => namesIn(work).includes(name))!;
  }

  manifestOf(name: string): Manifest {
    return this.workOf(name).spec.workload!.manifests!.find(
      ({ metadata }) => metadata.name === name,
    )!;
  }

  write(step: WorkStep): boolean {
    for (const { metadata, ...work } of step.apply) {
      const old = this.works.get(metadata.name);
      const keys = (['labels', 'annotations'] as const).flatMap((field) =>
        Object.keys(metadata[field] ?? {}).map((key) => `${field}:${key}`),
      );
      const annotations = { ...metadata.annotations, 'keelson.dev/owned-keys': keys.join() };
      const isSame = old && digest(old.spec) === digest(work.spec);
      const generation = (old?.metadata.generation ?? 0) + Number(!isSame);
      const stored = {
        ...work,
        metadata: { ...metadata, annotations, generation, creationTimestamp: NOW },
        status: old?.status,
      };
      this.works.set(metadata.name, structuredClone(stored));
      this.log.push((old ? '~' : '+') + namesIn(stored).join());
    }
    for (const { metadata } of step.delete) {
      this.log.push(`-${namesIn(this.works.get(metadata.name)!).join()}`);
      const work = this.works.get(metadata.name)!;
      if (namesIn(work).some((name) => this.finalized.includes(name)))
        work.metadata.deletionTimestamp = NOW;
      else this.works.delete(metadata.name);
    }
    return step.apply.length + step.delete.length > 0;
  }

  report(works: Iterable<ManifestWork> = this.works.values()): void {
    for (const work of works) {
      const applied = (error?: string) => ({
        type: 'Applied',
        status: error ? ('False' as const) : ('True' as const),
        reason: '',
        message: error ?? '',
        lastTransitionTime: '',
        observedGeneration: work.metadata.generation,
      });
      const manifests = work.spec.workload!.manifests!.map((manifest, ordinal) => ({
        resourceMeta: {
          ordinal,
          ...parseId(idOf(manifest)),
          resource: guessPlural(groupKindOf(idOf(manifest))),
          ...(this.clusterScoped.includes(manifest.kind) && { namespace: '' }),
        },
        conditions: [
          applied(this.applyErrors[manifest.metadata.name]),
          ...(this.available[manifest.metadata.name]
            ? [{ ...applied(), type: 'Available', status: this.available[manifest.metadata.name]! }]
            : []),
        ],
        statusFeedback: { values: this.#feedbackOn(manifest) },
      }));
      const error = namesIn(work)
        .map((name) => this.applyErrors[name])
        .find(Boolean);
      work.status = { conditions: [applied(error)], resourceStatus: { manifests } };
    }
  }

  #feedbackOn({ kind, metadata }: Manifest) {
    const values = {
      hash: metadata.annotations?.['keelson.dev/hash'] ?? '',
      ...(this.feedback[metadata.name] ?? {
        ...HEALTHY,
        ...(kind === 'PersistentVolumeClaim' && { phase: 'Bound' }),
      }),
    };
    return Object.entries(values).map(([name, value]) => ({
      name: `keelson-${name}`,
      fieldValue:
        typeof value === 'string'
          ? { type: 'String' as const, string: value }
          : { type: 'Integer' as const, integer: value },
    }));
  }

  #summaries() {
    return [...this.works.values()].map(summarize);
  }
}

function namesIn(work: ManifestWork): string[] {
  return work.spec.workload!.manifests!.map(({ metadata }) => metadata.name);
}
