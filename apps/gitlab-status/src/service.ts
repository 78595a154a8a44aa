import type { BackendCheck, GitLab, GitLabCondition } from '@keelson/apis/gitlab';
import type { Follower } from '@keelson/bus';
import type { Cluster, Stored } from '@keelson/kube';
import type { Events } from '@keelson/operator';
import { stateKey } from '@keelson/tasks';
import type { Installation } from './judgement/installation.ts';
import type { Prober } from './probe/prober.ts';

/** What the steps work with. */
export interface Service {
  readonly cluster: Cluster;
  readonly events: Events;
  readonly prober: Prober;
  readonly policies: Follower;
}

export const gitlabKey = stateKey<Stored<GitLab>>('GitLab');
export const installationKey = stateKey<Installation>('installation');
export const checksKey = stateKey<readonly BackendCheck[]>('backend checks');
/** Set until a first probe has ended: when it began, by `performance.now()`. */
export const firstProbeKey = stateKey<number>('start of the first probe');
export const tlsKey = stateKey<GitLabCondition<'TLSReady'>>('TLSReady');
