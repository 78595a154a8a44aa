import type { PreflightStatus } from '@keelson/api-keelson';
import { CallError, runPipeline } from '@keelson/bus';
import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { currentRevision, noteOnRevision } from '../decisions/history.ts';
import {
  callFor,
  preflightVerdict,
  recordOf,
  runToFollow,
  unreachable,
} from '../decisions/preflight.ts';
import type { Service } from '../service.ts';
import { bundleKey, passKey, releaseKey, wakeBy } from '../state.ts';

const POLL_MS = 1000;
/** A refusal is mended on the other cluster, where no watch of ours would see it. */
const REFUSED_POLL_MS = 30_000;

/** Has the pipeline run once for this revision, and pauses the bundle until it has succeeded. */
export function ensurePreflightHasPassed({ bus }: Service): Task {
  return operation('ensurePreflightHasPassed', async ({ state, signal }) => {
    const bundle = state.get(bundleKey);
    const pass = state.get(passKey);
    const { preflight } = bundle.spec;
    if (!preflight || pass.pause) return continueProcessing();

    let record: PreflightStatus | undefined = currentRevision(pass.status)?.preflight;
    const run = runToFollow(record, pass.status.lastHandledRetry);
    if (run) {
      const call = callFor(bundle, preflight.request, run, state.get(releaseKey).revision);
      const target = { cluster: preflight.cluster, namespace: bundle.metadata.namespace, signal };
      try {
        record = recordOf(await bus.call(runPipeline, call, target), run, new Date());
        pass.status = noteOnRevision(pass.status, { preflight: record });
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        pass.pause = unreachable(error, preflight.cluster);
        wakeBy(pass, Date.now() + (pass.pause.state === 'Stalled' ? REFUSED_POLL_MS : POLL_MS));
        return continueProcessing();
      }
    }
    if (record?.outcome === 'Running') wakeBy(pass, Date.now() + POLL_MS);
    pass.pause = record && preflightVerdict(record);
    return continueProcessing();
  });
}
