import { type InternalRequest, isCompleted } from '@keelson/api-konflux';
import type { PipelineRun } from '@keelson/api-tekton';
import { type Stored, timestamp } from '@keelson/kube';
import { isPending } from './decisions/run-claim.ts';
import { ownRunOf, requestKeysOf } from './decisions/run-ownership.ts';
import type { Caches } from './views.ts';

/**
 * The last sight of each started run that was deleted before its request was completed. A pruner can be
 * quicker than the remote cluster, and must cost neither the results nor a second run.
 */
export class VanishedRuns {
  readonly #byRequestUid = new Map<string, Stored<PipelineRun>>();

  constructor({ requests, runs }: Caches) {
    runs.subscribe(({ previous: run, current }) => {
      if (!run || current || isPending(run)) return;
      for (const request of requestKeysOf(run).map((key) => requests.get(key))) {
        if (!request || isCompleted(request) || !ownRunOf(request, [run])) continue;
        const metadata = { ...run.metadata, deletionTimestamp: timestamp() };
        this.#byRequestUid.set(request.metadata.uid, { ...run, metadata });
      }
    });
    requests.subscribe(({ previous, current }) => {
      const isOpen = current && current.metadata.uid === previous?.metadata.uid;
      if (previous && (!isOpen || isCompleted(current))) {
        this.#byRequestUid.delete(previous.metadata.uid);
      }
    });
  }

  /** The run comes with a `deletionTimestamp`, like any other that is on its way out. */
  of(request: Stored<InternalRequest>): Stored<PipelineRun> | undefined {
    return this.#byRequestUid.get(request.metadata.uid);
  }
}
