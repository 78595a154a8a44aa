import { CRD, groupKindOf, type ManifestId, type WorkSummary } from '@keelson/manifestwork';
import type { HookEvent } from '../release/hooks.ts';

/** On the work of a hook: `event/revision` for one that runs, and `resource` for any other. */
export const HOOK_ANNOTATION = 'keelson.dev/hook';
export const HOOK_RESOURCE = 'resource';
/** In place of `resource`, if the object is to be deleted when the runs have ended. */
export const HOOK_TEMPORARY = 'temporary';
/** On the other works that a first install writes, if it has hooks: the revision that it installs. */
export const INSTALL_ANNOTATION = 'keelson.dev/install';
/** On the same works, and those of later revisions, until the post-install hooks have succeeded. */
export const POST_INSTALL_ANNOTATION = 'keelson.dev/post-install';
/** On a work that delivers nothing, and is there only for the length of one change. */
export const PURPOSE_ANNOTATION = 'keelson.dev/purpose';

export function owesPostInstall({ metadata }: WorkSummary): boolean {
  return (
    metadata.annotations?.[POST_INSTALL_ANNOTATION] !== undefined && !metadata.deletionTimestamp
  );
}

export function runStamp(event: HookEvent, revision: string): string {
  return `${event}/${revision}`;
}

/** The run that a work stands for, if it is a hook's. */
export function runOf(work: WorkSummary): { event: string; revision: string } | undefined {
  const [event, revision] = work.metadata.annotations?.[HOOK_ANNOTATION]?.split('/') ?? [];
  return event && revision ? { event, revision } : undefined;
}

/** What even a pre-install hook may need to be there. */
export function isFoundation(id: ManifestId): boolean {
  return ['/Namespace', CRD].includes(groupKindOf(id));
}

/**
 * A revision is an install on a cluster if no other revision has put a workload there. This is read
 * from the works, so it holds across restarts.
 */
export function changeOf(works: readonly WorkSummary[], revision: string): 'install' | 'upgrade' {
  return works.some(isUpgradeRun) || workloadsOf(works).some((work) => !installs(work, revision))
    ? 'upgrade'
    : 'install';
}

/**
 * After a return to the revision that was first installed, only the runs of the failed upgrade may
 * show that this is no install. Before they go, one work has to lose its mark: this one.
 */
export function workToUnmark(
  works: readonly WorkSummary[],
  revision: string,
): WorkSummary | undefined {
  const workloads = workloadsOf(works);
  if (!works.some(isUpgradeRun) || !workloads.every((work) => installs(work, revision)))
    return undefined;
  return workloads.find(({ metadata }) => !metadata.deletionTimestamp);
}

/** For an upgrade, which must not rewrite a work only to take its mark off. */
export function withoutInstallMark(work: WorkSummary): WorkSummary {
  const { [INSTALL_ANNOTATION]: mark, ...annotations } = work.metadata.annotations ?? {};
  return mark === undefined ? work : { ...work, metadata: { ...work.metadata, annotations } };
}

function workloadsOf(works: readonly WorkSummary[]): WorkSummary[] {
  return works.filter(
    ({ metadata, manifests }) =>
      !metadata.annotations?.[HOOK_ANNOTATION] &&
      !metadata.annotations?.[PURPOSE_ANNOTATION] &&
      !manifests.every(({ id }) => isFoundation(id)),
  );
}

function installs(work: WorkSummary, revision: string): boolean {
  return work.metadata.annotations?.[INSTALL_ANNOTATION] === revision;
}

function isUpgradeRun(work: WorkSummary): boolean {
  return runOf(work)?.event.endsWith('upgrade') === true;
}
