import { findCondition } from '@keelson/kube';
import type { InternalRequest } from './internal-request.ts';

/** The condition's four reasons, and `Waiting` for a request that has no condition yet. */
export type RequestPhase = 'Waiting' | 'Running' | 'Succeeded' | 'Failed' | 'Rejected';

/** A running request has `Succeeded=False`, so the status alone does not say that it failed. */
export function phaseOf({ status }: Pick<InternalRequest, 'status'>): RequestPhase {
  const condition = findCondition(status?.conditions, 'Succeeded');
  if (!condition) return 'Waiting';
  if (condition.status === 'True') return 'Succeeded';
  if (condition.status === 'Unknown' || condition.reason === 'Running') return 'Running';
  return condition.reason === 'Rejected' ? 'Rejected' : 'Failed';
}

/** A completed request never changes again. */
export function isCompleted(request: Pick<InternalRequest, 'status'>): boolean {
  const phase = phaseOf(request);
  return phase !== 'Waiting' && phase !== 'Running';
}

/** Whether the condition is about an earlier spec. Deleting a request raises its generation too. */
export function wasEdited({ metadata, status }: InternalRequest): boolean {
  const observed = findCondition(status?.conditions, 'Succeeded')?.observedGeneration ?? Infinity;
  return observed + (metadata.deletionTimestamp ? 1 : 0) < (metadata.generation ?? 0);
}

/** Why a request waits, or else what its condition says. */
export function messageOf({ status }: Pick<InternalRequest, 'status'>): string {
  return (findCondition(status?.conditions, 'Succeeded') ?? status?.waiting)?.message ?? '';
}
