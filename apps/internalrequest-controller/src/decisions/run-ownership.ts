import { type InternalRequest, isCompleted } from '@keelson/api-konflux';
import type { PipelineRun } from '@keelson/api-tekton';
import { keyOf, shortHash, type Stored } from '@keelson/kube';
import {
  CONTROLLER_ANNOTATION,
  NAME_LABEL,
  NAMESPACE_LABEL,
  REMOTE_ANNOTATION,
  REQUEST_ANNOTATION,
  REQUEST_UID_ANNOTATION,
  RUN_TYPE_LABELS,
} from '../names.ts';

const MAX_LABEL_LENGTH = 63;
const CLOCK_SKEW_MS = 60_000;

/** The annotations that tell one controller's runs from another's. */
export type ControllerMark = Readonly<Record<string, string>>;

/**
 * The remote cluster's address is part of the mark. A controller that is given the wrong kubeconfig
 * finds none of its requests, and must not take that for a reason to cancel their runs.
 */
export function markOf(leaderElectionId: string, remoteServer = 'local'): ControllerMark {
  return { [CONTROLLER_ANNOTATION]: leaderElectionId, [REMOTE_ANNOTATION]: remoteServer };
}

export function bearsMark({ metadata }: PipelineRun, mark: ControllerMark): boolean {
  return Object.entries(mark).every(([key, value]) => metadata.annotations?.[key] === value);
}

/** Every attempt for one request uses this name, so the API server refuses a second run. */
export function runNameOf(request: Stored<InternalRequest>): string {
  return `internalrequest-${shortHash(request.metadata.uid, 20)}`;
}

/** The labels by which a request's run is looked up. A name too long for one is shortened. */
export function runLabelsOf({ metadata }: InternalRequest): Record<string, string> {
  const { name, namespace } = metadata;
  const suffix = name.length > MAX_LABEL_LENGTH ? `-${shortHash(name, 10)}` : '';
  return {
    [NAME_LABEL]: name.slice(0, MAX_LABEL_LENGTH - suffix.length) + suffix,
    [NAMESPACE_LABEL]: namespace,
    ...RUN_TYPE_LABELS,
  };
}

/** Picks a request's own run from those in the service namespace. */
export function ownRunOf(
  request: Stored<InternalRequest>,
  candidates: readonly Stored<PipelineRun>[],
): Stored<PipelineRun> | undefined {
  return (
    candidates.find((run) => stampOf(run) === request.metadata.uid) ??
    candidates
      .filter((run) => stampOf(run) === undefined && wasStartedByUpstreamFor(request, run))
      .sort((a, b) => createdAt(a) - createdAt(b))[0]
  );
}

/** The `namespace/name` that a run says it is for. */
export function requestKeysOf(run: PipelineRun): string[] {
  const key = run.metadata.annotations?.[REQUEST_ANNOTATION];
  return key ? [key] : [];
}

/** The UID of the request that Keelson made this run for. */
export function stampOf(run: PipelineRun): string | undefined {
  return run.metadata.annotations?.[REQUEST_UID_ANNOTATION];
}

/**
 * Upstream's runs carry only the request's name, which may have been used before or on another
 * cluster. `status.pipelineRun` narrows the choice but proves nothing: it is the remote's to write.
 */
function wasStartedByUpstreamFor(
  request: Stored<InternalRequest>,
  run: Stored<PipelineRun>,
): boolean {
  const labels = Object.entries(runLabelsOf(request));
  if (labels.some(([key, value]) => run.metadata.labels?.[key] !== value)) return false;

  const recorded = request.status?.pipelineRun;
  if (recorded !== undefined) {
    return recorded === keyOf(run) && createdAt(run) >= createdAt(request) - CLOCK_SKEW_MS;
  }
  const neverStarted = isCompleted(request) && request.status?.startTime === undefined;
  return !neverStarted && createdAt(run) >= createdAt(request);
}

function createdAt({ metadata }: Stored): number {
  return Date.parse(metadata.creationTimestamp);
}
