import type { ManifestWork } from '@keelson/api-ocm';
import type { SandboxCluster } from '@keelson/testing';

export interface AgentOptions {
  /** Share the API server with other managed clusters, each under its own prefix of namespaces. */
  readonly shared?: boolean;
  /** About how long feedback trails an object. The default is short, to keep tests quick. */
  readonly feedbackLagMs?: number;
  /**
   * The agent's `--status-sync-interval`, in place of that lag. Status is then read when a work
   * changes, when an object with `feedbackScrapeType: Watch` does, and after 1 to 1.9 intervals.
   */
  readonly statusSyncIntervalMs?: number;
}

export type WorkFilter = (work: ManifestWork) => boolean;

/** What the real work agent and its stand-in both offer. */
export interface AgentBackEnd {
  /** Leaves works alone, all of them by default, until the returned function is called. */
  hold(matches?: WorkFilter): () => void;
  /** Applies every work again, as happens by itself every four to six minutes. */
  resync(): Promise<void>;
  /** For good. The hub is not told. */
  stop(): Promise<void>;
}

export interface AgentSettings extends AgentOptions {
  readonly hub: SandboxCluster;
  readonly name: string;
  readonly cluster: SandboxCluster;
  /** Goes before the name of each of its namespaces. */
  readonly prefix: string;
}

/** The work agent of one managed cluster. */
export interface WorkAgent extends AgentBackEnd {
  readonly name: string;
  readonly cluster: SandboxCluster;
  /** Where this cluster's namespace is on the API server. */
  namespaceOf(namespace: string): string;
  /** Goes silent, and the hub marks the cluster as unreachable. */
  disconnect(): Promise<void>;
  reconnect(): Promise<void>;
}
