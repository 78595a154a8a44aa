import { keyOf } from '@keelson/kube';
import { continueProcessing, operation, stopProcessing, type Task } from '@keelson/tasks';
import { assemble } from '../decisions/installation.ts';
import { unobserved } from '../decisions/status.ts';
import type { Service } from '../service.ts';
import { gitlabKey, installationKey } from '../state.ts';
import { releaseKeyOf, releaseViews } from '../views.ts';
import { writeStatus } from '../write-status.ts';

/** A watch that drops and comes straight back is no news. */
export const BROKEN_WATCH_GRACE_MS = 5000;

/** Finds the release's workloads, or says that it cannot. A failed read never passes for absence. */
export function ensureWorkloadsAreObserved(service: Service): Task {
  const { cluster, prober } = service;
  const caches = releaseViews.map((view) => cluster.cache(view));

  return operation('ensureWorkloadsAreObserved', async (context) => {
    const gitlab = context.state.get(gitlabKey);
    const failure = caches.find(
      ({ problem, synced }) =>
        problem && (!synced || Date.now() - problem.since.getTime() >= BROKEN_WATCH_GRACE_MS),
    )?.problem;
    if (failure) {
      // An IP in a stale cache may belong to someone else's pod by now.
      prober.forget(keyOf(gitlab));
      await writeStatus(service, unobserved(gitlab, failure.message, new Date()), context);
      return stopProcessing();
    }
    if (!caches.every(({ synced }) => synced)) return stopProcessing();

    const key = releaseKeyOf(gitlab);
    const found = await Promise.all(
      releaseViews.map((view) => cluster.loader.lookup(view, 'release', key, context)),
    );
    context.state.set(installationKey, assemble(gitlab, found.flat()));
    return continueProcessing();
  });
}
