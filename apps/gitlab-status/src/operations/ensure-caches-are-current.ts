import { keyOf } from '@keelson/kube';
import { continueProcessing, operation, stopProcessing, type Task } from '@keelson/tasks';
import { unobserved } from '../decisions/status.ts';
import { type Service, stopPolling } from '../service.ts';
import { gitlabKey } from '../state.ts';
import { releaseViews } from '../views.ts';
import { writeStatus } from '../write-status.ts';

/** A watch that drops and comes straight back is no news. */
export const BROKEN_WATCH_GRACE_MS = 5000;

/** Ends the pass, and says why, while the workloads cannot be read. That never passes for absence. */
export function ensureCachesAreCurrent(service: Service): Task {
  const caches = releaseViews.map((view) => service.cluster.cache(view));

  return operation('ensureCachesAreCurrent', async (context) => {
    const failure = caches.find(
      ({ problem, synced }) =>
        problem && (!synced || Date.now() - problem.since.getTime() >= BROKEN_WATCH_GRACE_MS),
    )?.problem;
    if (!failure)
      return caches.every(({ synced }) => synced) ? continueProcessing() : stopProcessing();

    const gitlab = context.state.get(gitlabKey);
    // An IP in a stale cache may belong to someone else's pod by now.
    stopPolling(service, keyOf(gitlab));
    await writeStatus(service, unobserved(gitlab, failure.message, new Date()), context);
    return stopProcessing();
  });
}
