import type { UpgradeCheck, WorkBundle } from '@keelson/api-keelson';
import type { Stored } from '@keelson/kube';
import type {
  ClusterFacts,
  Decision,
  Fleet,
  Release,
  RolloutPlan,
  Targets,
} from '@keelson/rollout';
import { stateKey } from '@keelson/tasks';
import type { BundleMemory } from './memory.ts';

export interface Pass extends RolloutPlan {
  /** The one reading of the clock that everything in the pass is decided by. */
  readonly nowMs: number;
  readonly fleet: Fleet;
  /** The fleet has just been built from the stored rows, so every cluster is to be looked at. */
  readonly isRebuilt: boolean;
  readonly upgradeChecks: readonly Required<UpgradeCheck>[];
}

/** As last stored. */
export const bundleKey = stateKey<Stored<WorkBundle>>('bundle');
export const memoryKey = stateKey<BundleMemory>('memory');
/** A bundle that is being deleted has neither a release nor targets. */
export const releaseKey = stateKey<Release>('release');
export const targetsKey = stateKey<Targets>('targets');
export const passKey = stateKey<Pass>('pass');
export const factsKey = stateKey<ClusterFacts[]>('facts');
export const decisionKey = stateKey<Decision>('decision');
