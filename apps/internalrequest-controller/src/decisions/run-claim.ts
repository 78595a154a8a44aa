// Running once. A run is created pending, and a pending run starts no task. The request then claims
// one run by its UID and turns Running, in writes that fail if it has changed. Only that run is
// started, so a create that is repeated, or sent late by a former leader, runs nothing.
import { type InternalRequest, phaseOf } from '@keelson/api-konflux';
import type { PipelineRun } from '@keelson/api-tekton';
import type { Stored } from '@keelson/kube';
import {
  REQUEST_GENERATION_ANNOTATION,
  REQUEST_UID_ANNOTATION,
  RUN_UID_ANNOTATION,
} from '../names.ts';

export function isPending({ spec }: PipelineRun): boolean {
  return spec?.status === 'PipelineRunPending';
}

/** The UID of the one run that may start for a request. */
export function claimOf({ metadata }: InternalRequest): string | undefined {
  return metadata.annotations?.[RUN_UID_ANNOTATION];
}

/** The annotations with which a request claims a run. */
export function claimFor(
  { metadata }: Stored<InternalRequest>,
  runUid: string,
): Record<string, string> {
  return { [RUN_UID_ANNOTATION]: runUid, [REQUEST_UID_ANNOTATION]: metadata.uid };
}

/** A restore from a backup brings a request's annotations, but neither its UID nor its status. */
export function isCopy({ metadata }: InternalRequest): boolean {
  return (metadata.annotations?.[REQUEST_UID_ANNOTATION] ?? metadata.uid) !== metadata.uid;
}

/** The generation of the request that a run was built from. Older releases did not record it. */
export function builtFrom({ metadata }: PipelineRun): number | undefined {
  const generation = metadata.annotations?.[REQUEST_GENERATION_ANNOTATION];
  return generation === undefined ? undefined : Number(generation);
}

export function mayStart(request: InternalRequest, run: Stored<PipelineRun>): boolean {
  return isPending(run) && phaseOf(request) === 'Running' && claimOf(request) === run.metadata.uid;
}

/** Whether a run is pending, and will never be started. */
export function isStray(request: InternalRequest, run: Stored<PipelineRun>): boolean {
  if (!isPending(run)) return false;
  if (run.metadata.deletionTimestamp) return true;
  switch (phaseOf(request)) {
    case 'Waiting':
      return (builtFrom(run) ?? Infinity) < (request.metadata.generation ?? 0);
    case 'Running':
      // With no claim, the run is from before an upgrade, and something else is holding it.
      return (claimOf(request) ?? run.metadata.uid) !== run.metadata.uid;
    default:
      return true;
  }
}
