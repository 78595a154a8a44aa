import type { KubeObject } from '@keelson/kube';
import type { CrdSet, Identity, InstallOptions, Sandbox, Service } from '@keelson/sandbox';
import type { WaitOptions } from '@keelson/servers';
import type { History, Invariant } from './history.ts';

export type ClusterName = 'hub' | 'edge';

/** How to install the service under test. */
export type Installation = Required<Pick<InstallOptions, 'chart' | 'bundle' | 'values'>> & {
  readonly proxy: boolean;
};

/** One service's main job, as a script that can be played any number of times. */
export interface Scenario {
  /** Also the name of its app and its chart. */
  readonly service: string;
  readonly crds: Partial<Record<ClusterName, readonly CrdSet[]>>;
  /** The clusters that need Kubernetes' own controllers. */
  readonly controllers: readonly ClusterName[];
  readonly invariants: readonly Invariant[];
  /** What differs from run to run in an end state, besides times and UIDs. */
  readonly varying: readonly RegExp[];
  /** Installs the service and starts its stand-ins. */
  setUp(sandbox: Sandbox<ClusterName>, installation: Installation): Promise<SetUp>;
}

export interface SetUp {
  readonly service: Service;
  /** Its way into a second cluster. */
  readonly remoteIdentity?: Identity;
  /** Gets ready for one run, and tells `history` what the invariants need to see. */
  prepare(history: History, wait: WaitOptions): Promise<Script>;
}

export interface Script {
  /**
   * Acts as a user would, waiting for the service after each step. `recovered` resolves once any
   * fault so far is over: await it before lifting an obstacle that a restarted service should meet.
   */
  play(recovered?: () => Promise<unknown>): Promise<void>;
  endState(): Promise<KubeObject[]>;
  cleanUp(): Promise<void>;
}
