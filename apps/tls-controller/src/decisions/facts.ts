import type { Graph } from '../graph/links.ts';
import type { PolicyGroup } from '../policy-groups.ts';

export type Dependency = 'Gateway API' | 'Cert Manager';

/** Which policies this installation serves. What belongs to any other is left alone. */
export interface Remit {
  readonly groups: readonly PolicyGroup[];
  readonly watches: (namespace: string) => boolean;
}

/** All that a decision may look at. */
export interface Facts extends Remit {
  readonly graph: Graph;
  readonly missing: readonly Dependency[];
  readonly nowMs: number;
}
