import type { ManifestError } from '@keelson/manifests';
import type { ClusterStep, Release } from '@keelson/rollout';
import type { Sighting } from './decisions/progress.ts';

/** A result, and a digest of everything that it was worked out from. */
export interface Memo<T> {
  readonly inputs: string;
  readonly result: T;
}

export interface ClusterMemory {
  step?: Memo<ClusterStep> | undefined;
  /** What the gates last said about the works of that step. Empty while they are being asked. */
  gates?: Memo<{ readonly answer: Sighting; readonly expiresMs: number } | undefined> | undefined;
  /** Set while writes to this cluster fail. It backs off alone, and delays no other. */
  failure?:
    { readonly message?: string; readonly count: number; readonly retryAtMs: number } | undefined;
}

/** What spares a bundle's next pass from working everything out again. Losing it loses only time. */
export class BundleMemory {
  release: Memo<Release | ManifestError> | undefined;
  readonly #clusters = new Map<string, ClusterMemory>();

  of(cluster: string): ClusterMemory {
    const memory = this.#clusters.get(cluster) ?? {};
    this.#clusters.set(cluster, memory);
    return memory;
  }

  keepOnly(clusters: ReadonlySet<string>): void {
    for (const name of this.#clusters.keys()) if (!clusters.has(name)) this.#clusters.delete(name);
  }

  /** Has the next pass ask again. An answer that is on its way is not kept either. */
  forgetGates(cluster?: string): void {
    const memories =
      cluster === undefined ? this.#clusters.values() : [this.#clusters.get(cluster)];
    for (const memory of memories) if (memory) memory.gates = undefined;
  }
}
