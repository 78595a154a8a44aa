import { WorkBundle } from '@keelson/api-keelson';
import { type ControllerDefinition, ensureFinalizer, load } from '@keelson/operator';
import { pipeline } from '@keelson/tasks';
import { ensureClustersAreJudged } from './operations/ensure-clusters-are-judged.ts';
import { ensureConfirmationIsSpent } from './operations/ensure-confirmation-is-spent.ts';
import { ensureControlsAreObeyed } from './operations/ensure-controls-are-obeyed.ts';
import { ensureDeletionIsReported } from './operations/ensure-deletion-is-reported.ts';
import { ensureExecutorIsAllowed } from './operations/ensure-executor-is-allowed.ts';
import { ensureNextPassIsScheduled } from './operations/ensure-next-pass-is-scheduled.ts';
import { ensureNoWorkRemains } from './operations/ensure-no-work-remains.ts';
import { ensureOtherClustersAreQueued } from './operations/ensure-other-clusters-are-queued.ts';
import { ensurePassIsPrepared } from './operations/ensure-pass-is-prepared.ts';
import { ensurePreflightHasPassed } from './operations/ensure-preflight-has-passed.ts';
import { ensureReleaseIsRead } from './operations/ensure-release-is-read.ts';
import { ensureRemovalsAreGuarded } from './operations/ensure-removals-are-guarded.ts';
import { ensureStatusIsStored } from './operations/ensure-status-is-stored.ts';
import { ensureTargetsAreKnown } from './operations/ensure-targets-are-known.ts';
import { ensureTurnsAreGiven } from './operations/ensure-turns-are-given.ts';
import { ensureWorksAreDelivered } from './operations/ensure-works-are-delivered.ts';
import { ensureWorksAreLabelled } from './operations/ensure-works-are-labelled.ts';
import { ensureWorksAreRemoved } from './operations/ensure-works-are-removed.ts';
import type { Service } from './service.ts';
import { bundleKey } from './state.ts';
import { bundleTriggers } from './triggers.ts';
import { bundles } from './views.ts';

/** A pass decides everything, stores that in the status, and only then writes to clusters. */
export function bundleController(service: Service): ControllerDefinition {
  const { hub, events, memories } = service;
  return {
    name: 'workbundle',
    triggers: bundleTriggers(service),
    // A rollout's clocks wait for a failed pass to be tried again.
    backoff: { firstMs: 5, maxMs: 30_000 },
    task: pipeline('workbundle', [
      load(hub, bundles, bundleKey, { events, whenGone: (key) => void memories.delete(key) }),
      ensureWorksAreLabelled(service),
      ensurePassIsPrepared(service),
      ensureFinalizer({
        client: hub.client,
        kind: WorkBundle,
        subject: bundleKey,
        finalizer: 'keelson.dev/works',
        cleanUp: pipeline('removeBundle', [
          ensureDeletionIsReported(service),
          ensureWorksAreRemoved(service),
          ensureNextPassIsScheduled(),
          ensureNoWorkRemains(service),
        ]),
      }),
      ensureExecutorIsAllowed(service),
      ensureControlsAreObeyed(),
      ensureReleaseIsRead(service),
      ensureTargetsAreKnown(service),
      ensurePreflightHasPassed(service),
      ensureRemovalsAreGuarded(service),
      ensureClustersAreJudged(service),
      ensureOtherClustersAreQueued(service),
      ensureTurnsAreGiven(),
      ensureStatusIsStored(service),
      ensureConfirmationIsSpent(service),
      ensureWorksAreDelivered(service),
      ensureWorksAreRemoved(service),
      ensureNextPassIsScheduled(),
    ]),
  };
}
