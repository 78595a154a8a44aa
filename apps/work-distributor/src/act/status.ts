import { WorkBundle, type WorkBundleStatus } from '@keelson/api-keelson';
import { findCondition, patchStatus } from '@keelson/kube';
import { ManifestError } from '@keelson/manifests';
import { reconcileRequestOf, setReadiness } from '@keelson/operator';
import { DEGRADED, type Readiness, Refusal, type Release, withDecision } from '@keelson/rollout';
import {
  action,
  causesOf,
  fromKey,
  requeueWithError,
  type RuntimeContext,
  stopProcessing,
  type Task,
  type TaskOptions,
} from '@keelson/tasks';
import { SourceUnreadable } from '../observe/release.ts';
import type { Service } from '../service.ts';
import { bundleKey, decisionKey, memoryKey, passKey, releaseKey, targetsKey } from '../state.ts';

const MAX_SKIPPED_HOOKS = 100;

/**
 * Stores what was decided before any of it is done. After a crash, no cluster has changed that the
 * status does not know of; and a pass that read an outdated bundle fails here, having done nothing.
 */
export function ensureStatusIsStored(service: Service): Task {
  const store = async (context: RuntimeContext): Promise<void> => {
    const { state } = context;
    const { status, fleet, nowMs } = state.get(passKey);
    const decision = state.get(decisionKey);
    const release = state.find(releaseKey);
    const next = {
      ...withDecision(status, fleet.index, decision, nowMs),
      ...(release && remarksOn(release)),
    };
    await writeStatus(service, next, decision.readiness, nowMs, context);
    const { resourceVersion } = state.get(bundleKey).metadata;
    state.get(memoryKey).stored = { resourceVersion, targets: state.find(targetsKey) };
  };
  // A deleted bundle whose last work has gone is about to follow it.
  const guard = fromKey(passKey, ({ rollout, fleet }) => !rollout.deleting || fleet.index.size > 0);
  return action('ensureStatusIsStored', store, { guard });
}

/** Ends the pass with every cluster as it is, and says why. Whatever mends the cause starts another. */
export function reportRefusal(service: Service): NonNullable<TaskOptions['errorHandler']> {
  return async (error, context) => {
    const [cause] = causesOf(error);
    const report = (state: Readiness['state'], reason: string, message: string): Promise<void> => {
      const { status = {} } = context.state.get(bundleKey);
      context.state.get(memoryKey).stored = undefined;
      return writeStatus(service, status, { state, reason, message }, Date.now(), context);
    };
    if (cause instanceof Refusal || cause instanceof ManifestError) {
      await report('Stalled', cause.reason, cause.message);
      return stopProcessing();
    }
    if (cause instanceof SourceUnreadable) await report('Reconciling', cause.name, cause.message);
    return requeueWithError(error);
  };
}

function remarksOn({ skippedHooks, notes }: Release): WorkBundleStatus {
  return {
    skippedHooks: skippedHooks.length > 0 ? skippedHooks.slice(0, MAX_SKIPPED_HOOKS) : undefined,
    notes: notes.length > 0 ? notes : undefined,
  };
}

/** The one place where status is written. A new reason is also recorded as an Event. */
async function writeStatus(
  { hub, events, settings }: Service,
  status: WorkBundleStatus,
  readiness: Readiness,
  nowMs: number,
  context: RuntimeContext,
): Promise<void> {
  const bundle = context.state.get(bundleKey);
  const observedGeneration = bundle.metadata.generation;
  const next = {
    ...status,
    observedGeneration,
    conditions: setReadiness(
      status.conditions,
      { ...readiness, observedGeneration },
      new Date(nowMs),
    ),
    manifestLimit: settings.manifestLimit,
    lastHandledReconcileAt: reconcileRequestOf(bundle),
  };
  const stored = await patchStatus(hub.client, WorkBundle, bundle, next, context);
  context.state.set(bundleKey, stored);

  const { state, reason, message } = readiness;
  const before = findCondition(bundle.status?.conditions, state);
  if (before?.status === 'True' && before.reason === reason) return;
  context.logger.info({ revision: status.revision, state, reason }, 'The bundle changed state');
  events[state === 'Stalled' || reason === DEGRADED ? 'warning' : 'normal'](
    stored,
    reason,
    message,
  );
}
