import type { InternalRequest } from '@keelson/api-konflux';
import { durationMs } from '@keelson/api-schema';
import type { Stored } from '@keelson/kube';
import { settingsOf } from './run-settings.ts';

/** Tekton's default, and how long Konflux's clients wait. */
const DEFAULT_TIMEOUT = '1h';
/** A creation time is rounded down to the second. */
const ROUNDING_MS = 1000;

export function timeoutOf({ spec }: InternalRequest): string {
  return (spec && settingsOf(spec).timeouts.pipeline) ?? DEFAULT_TIMEOUT;
}

/** When a request's pipeline may no longer start, as its client has given up. 0 sets no limit. */
export function startDeadlineOf(request: Stored<InternalRequest>): number {
  const timeoutMs = durationMs(timeoutOf(request)) ?? 0;
  if (timeoutMs <= 0) return Infinity;
  return Date.parse(request.metadata.creationTimestamp) + ROUNDING_MS + timeoutMs;
}
