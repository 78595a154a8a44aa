import { RETRY_ANNOTATION } from '@keelson/api-keelson';
import { reconcileRequestOf } from '@keelson/operator';
import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { SUSPENDED } from '../decisions/verdict.ts';
import { bundleKey, passKey } from '../state.ts';

/** Pauses a suspended bundle, and gives unfinished clusters a new deadline on a retry. */
export function ensureControlsAreObeyed(): Task {
  return operation('ensureControlsAreObeyed', ({ state }) => {
    const bundle = state.get(bundleKey);
    const { metadata, spec } = bundle;
    const pass = state.get(passKey);
    if (spec.suspend) pass.pause = SUSPENDED;
    pass.status = { ...pass.status, lastHandledReconcileAt: reconcileRequestOf(bundle) };

    const retry = metadata.annotations?.[RETRY_ANNOTATION];
    if (retry === undefined || retry === pass.status.lastHandledRetry) return continueProcessing();
    pass.status = { ...pass.status, lastHandledRetry: retry };
    for (const row of pass.rows.values()) {
      pass.memory.of(row.name).failure = undefined;
      if (row.state === 'Failed') pass.rows.set(row.name, { ...row, startedAt: undefined });
    }
    return continueProcessing();
  });
}
