import type { BackendCheck, GitLab, GitLabCondition } from '@keelson/api-gitlab';
import type { Stored } from '@keelson/kube';
import { stateKey } from '@keelson/tasks';
import type { BackgroundCondition } from './decisions/background-migrations.ts';
import type { Installation } from './decisions/installation.ts';

export const gitlabKey = stateKey<Stored<GitLab>>('GitLab');
export const installationKey = stateKey<Installation>('installation');
export const checksKey = stateKey<readonly BackendCheck[]>('backend checks');
/** Set until a first probe has ended: when it began, by `performance.now()`. */
export const firstProbeKey = stateKey<number>('start of the first probe');
export const backgroundKey = stateKey<BackgroundCondition>('BackgroundMigrationsComplete');
export const tlsKey = stateKey<GitLabCondition<'TLSReady'>>('TLSReady');
