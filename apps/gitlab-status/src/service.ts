import type { Follower } from '@keelson/bus';
import type { Cluster } from '@keelson/kube';
import type { Events } from '@keelson/operator';
import type { Prober } from './probe/prober.ts';

/** What the steps work with. */
export interface Service {
  readonly cluster: Cluster;
  readonly events: Events;
  readonly prober: Prober;
  readonly policies: Follower;
}
