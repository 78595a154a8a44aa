import type { ControllerDefinition } from '@keelson/operator';
import { pipeline } from '@keelson/tasks';
import { ensureDeadlineIsWatched } from './operations/ensure-deadline-is-watched.ts';
import { ensureDeletedRequestIsReleased } from './operations/ensure-deleted-request-is-released.ts';
import { ensureFinalizerIsRemoved } from './operations/ensure-finalizer-is-removed.ts';
import { ensureOverdueRequestIsFailed } from './operations/ensure-overdue-request-is-failed.ts';
import { ensurePipelineRunIsClaimed } from './operations/ensure-pipeline-run-is-claimed.ts';
import { ensurePipelineRunIsCreated } from './operations/ensure-pipeline-run-is-created.ts';
import { ensurePipelineRunIsDeleted } from './operations/ensure-pipeline-run-is-deleted.ts';
import { ensurePipelineRunIsFound } from './operations/ensure-pipeline-run-is-found.ts';
import { ensurePipelineRunIsStarted } from './operations/ensure-pipeline-run-is-started.ts';
import { ensureRequestHasItsTurn } from './operations/ensure-request-has-its-turn.ts';
import { ensureRequestIsAllowed } from './operations/ensure-request-is-allowed.ts';
import { ensureRunAccountIsAllowed } from './operations/ensure-run-account-is-allowed.ts';
import { ensureSpecIsLoaded } from './operations/ensure-spec-is-loaded.ts';
import { ensureStatusIsTracked } from './operations/ensure-status-is-tracked.ts';
import { ensureStrayRunIsDeleted } from './operations/ensure-stray-run-is-deleted.ts';
import { loadInternalRequest } from './operations/load-internal-request.ts';
import type { Service } from './service.ts';
import { requestTriggers } from './triggers.ts';

export function requestController(service: Service): ControllerDefinition {
  return {
    name: 'internalrequest',
    triggers: requestTriggers(service),
    // Someone is waiting on every request, so recovery from an outage must not take minutes.
    backoff: { firstMs: 5, maxMs: 15_000 },
    task: pipeline('internalrequest', [
      loadInternalRequest(service),
      ensurePipelineRunIsFound,
      ensureStrayRunIsDeleted,
      ensureDeletedRequestIsReleased,
      ensureSpecIsLoaded,
      ensureRequestIsAllowed,
      ensureOverdueRequestIsFailed,
      ensureRequestHasItsTurn,
      ensurePipelineRunIsCreated,
      ensureRunAccountIsAllowed,
      ensurePipelineRunIsClaimed,
      ensureStatusIsTracked,
      ensurePipelineRunIsStarted,
      ensureDeadlineIsWatched,
      ensurePipelineRunIsDeleted,
      ensureFinalizerIsRemoved,
    ]),
  };
}
