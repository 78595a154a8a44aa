import type { ClusterStatus, WorkBundle, WorkBundleStatus } from '@keelson/api-keelson';
import type { ManagedCluster } from '@keelson/api-ocm';
import type { Stored } from '@keelson/kube';
import type { Release } from '@keelson/rollout';
import { stateKey } from '@keelson/tasks';
import type { Roster } from './decisions/roster.ts';
import type { Rollout } from './decisions/turns.ts';
import type { Verdict } from './decisions/verdict.ts';
import type { BundleMemory } from './memory.ts';
import type { Work } from './views.ts';

/** What the steps of one pass build up. */
export interface Pass {
  readonly memory: BundleMemory;
  /** Every ManagedCluster of the hub, by name. */
  readonly clusters: ReadonlyMap<string, ManagedCluster>;
  /** The bundle's works, by cluster. A cluster without any is left out. */
  readonly works: ReadonlyMap<string, readonly Work[]>;
  /** The status as it is to be stored, but for its rows. */
  status: WorkBundleStatus;
  /** By cluster. */
  readonly rows: Map<string, ClusterStatus>;
  /** Why no work may be written. */
  pause?: Verdict | undefined;
  /** Why no cluster gets a turn, and none is removed. */
  hold?: Verdict | undefined;
  /** Why the rollout itself cannot go on. */
  blocked?: Verdict | undefined;
  /** When to look again even if nothing changes, in milliseconds since the epoch. */
  wakeAtMs: number;
}

/** As last stored. */
export const bundleKey = stateKey<Stored<WorkBundle>>('bundle');
export const passKey = stateKey<Pass>('pass');
export const releaseKey = stateKey<Release>('release');
export const rolloutKey = stateKey<Rollout>('rollout');
/** `settled` is false while a Placement is rewriting its decisions. */
export const rosterKey = stateKey<Roster & { readonly settled: boolean }>('roster');

export function wakeBy(pass: Pass, atMs: number): void {
  pass.wakeAtMs = Math.min(pass.wakeAtMs, atMs);
}

export function rowsByName({ rows }: Pass): ClusterStatus[] {
  return [...rows.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}
