import type { Manifest, ManifestWork } from '@keelson/api-ocm';
import { WorkBuilder, idOf, parseId, summarize, summarizeManifest } from './index.ts';
import type { BuildOptions, BuildResult } from './index.ts';

export const metaForIndex = (index: number) => ({
  namespace: 'edge',
  name: `app-${index}`,
  labels: { app: 'shop' },
});

const API_VERSIONS: Record<string, string> = {
  Deployment: 'apps/v1',
  CustomResourceDefinition: 'apiextensions.k8s.io/v1',
  Widget: 'example.com/v1',
};

/** A manifest that counts exactly `size` bytes against the limit. */
export function sized(name: string, size: number, kind = 'ConfigMap', fill = 'a'): Manifest {
  const make = (length: number) => ({
    apiVersion: API_VERSIONS[kind] ?? 'v1',
    kind,
    metadata: { name },
    data: { fill: fill.repeat(length) },
  });
  return Object.freeze(make(2 * size - summarizeManifest(make(size)).size));
}

export const namesIn = (work: ManifestWork) =>
  work.spec.workload!.manifests!.map(({ metadata }) => metadata.name);

/** A hub and one cluster in memory. The agent acts only when told to, and prunes by ownership. */
export class Model {
  readonly works = new Map<string, ManifestWork>();
  readonly objects = new Map<string, { owners: Set<string>; body: Manifest }>();
  readonly deletedObjects: string[] = [];
  /** The agent fails to apply these. */
  refuses: (manifest: Manifest) => boolean = () => false;
  reads = 0;

  readonly builder: WorkBuilder;
  readonly options: BuildOptions;

  constructor(limit: number, options: BuildOptions = {}) {
    this.builder = new WorkBuilder({ limit });
    this.options = options;
  }

  next(manifests: Manifest[], options: BuildOptions = {}): Promise<BuildResult> {
    const read = async ({ metadata }: { metadata: { name: string } }) => {
      this.reads++;
      return this.works.get(metadata.name);
    };
    const existing = [...this.works.values()].map(summarize);
    return this.builder.buildReading(manifests, metaForIndex, read, {
      ...this.options,
      ...options,
      existing,
    });
  }

  /** Carries out the next step, or only its first `writes` writes, as if the caller then crashed. */
  async step(manifests: Manifest[], options: BuildOptions = {}, writes = Infinity) {
    const result = await this.next(manifests, options);
    for (const work of result.apply) if (writes-- > 0) this.put(work);
    for (const { metadata } of result.delete) {
      if (writes-- > 0) this.works.get(metadata.name)!.metadata.deletionTimestamp = 'now';
    }
    return result;
  }

  async settle(manifests: Manifest[], options: BuildOptions = {}): Promise<BuildResult[]> {
    const steps = [];
    while (steps.length < 50) {
      const result = await this.step(manifests, options);
      steps.push(result);
      this.syncAll();
      if (result.done) return steps;
    }
    throw new Error('The builder never finished');
  }

  put(work: ManifestWork): void {
    const old = this.works.get(work.metadata.name);
    const changed = !old || summarize(old).specHash !== summarize(work).specHash;
    const keys = Object.keys(work.metadata.annotations ?? {}).map((key) => `annotations:${key}`);
    const metadata = {
      ...work.metadata,
      annotations: { ...work.metadata.annotations, 'keelson.dev/owned-keys': keys.join() },
      generation: (old?.metadata.generation ?? 0) + Number(changed),
    };
    this.works.set(metadata.name, { ...work, metadata, status: old?.status });
  }

  syncAll(): void {
    for (const name of [...this.works.keys()]) this.sync(name);
  }

  sync(name: string): void {
    const work = this.works.get(name)!;
    const manifests = work.metadata.deletionTimestamp ? [] : work.spec.workload!.manifests!;
    const { propagationPolicy, selectivelyOrphans } = work.spec.deleteOption ?? {};
    // Under CreateOnly the agent sends no body for an object that exists, so none is refused.
    const isLeft = (manifest: Manifest) =>
      this.objects.has(idOf(manifest)) &&
      work.spec.manifestConfigs?.find(
        ({ resourceIdentifier }) => resourceIdentifier.name === manifest.metadata.name,
      )?.updateStrategy?.type === 'CreateOnly';
    const fails = (manifest: Manifest) => this.refuses(manifest) && !isLeft(manifest);
    for (const manifest of manifests.filter((each) => !fails(each))) {
      const body = isLeft(manifest) ? this.objects.get(idOf(manifest))!.body : manifest;
      const owners = this.objects.get(idOf(body))?.owners ?? new Set();
      const isOrphaned =
        propagationPolicy === 'Orphan' ||
        selectivelyOrphans?.orphaningRules?.some((rule) => rule.name === body.metadata.name);
      if (isOrphaned) owners.delete(name);
      else owners.add(name);
      this.objects.set(idOf(body), { owners, body });
    }
    const held = new Set(manifests.map(idOf));
    for (const [id, { owners }] of this.objects) {
      if (held.has(id) || !owners.delete(name) || owners.size > 0) continue;
      this.objects.delete(id);
      this.deletedObjects.push(id);
    }
    if (work.metadata.deletionTimestamp) return void this.works.delete(name);

    const applied = (ok: boolean) => ({
      type: 'Applied',
      status: ok ? ('True' as const) : ('False' as const),
      reason: '',
      message: ok ? '' : 'refused',
      lastTransitionTime: '',
      observedGeneration: work.metadata.generation,
    });
    work.status = {
      conditions: [applied(!manifests.some(fails))],
      resourceStatus: {
        manifests: manifests.map((manifest, ordinal) => ({
          resourceMeta: {
            ordinal,
            ...parseId(idOf(manifest)),
            resource: `${manifest.kind.toLowerCase()}s`,
          },
          conditions: [
            applied(!fails(manifest)),
            { ...applied(this.objects.has(idOf(manifest))), type: 'Available' },
          ],
        })),
      },
    };
  }

  live(): ManifestWork[] {
    return [...this.works.values()].filter(({ metadata }) => !metadata.deletionTimestamp);
  }

  layout(): Record<string, string[]> {
    return Object.fromEntries(this.live().map((work) => [work.metadata.name, namesIn(work)]));
  }
}
