import { ManifestWork } from '@keelson/api-ocm';
import { BUNDLE_LABEL, bundleLabelOf } from '@keelson/rollout';
import { continueProcessing, operation, requeue, stopProcessing, type Task } from '@keelson/tasks';
import { clusters } from '../observe/views.ts';
import type { Service } from '../service.ts';
import { bundleKey, passKey } from '../state.ts';

/** Lets a deleted bundle go only when the API server itself, and not a cache, has no work of it. */
export function ensureNoWorkRemains({ hub }: Service): Task {
  return operation('ensureNoWorkRemains', async (context) => {
    if (context.state.get(passKey).fleet.index.size > 0) return stopProcessing();

    const label = bundleLabelOf(context.state.get(bundleKey).metadata);
    const scope = { selector: { matchLabels: { [BUNDLE_LABEL]: label } }, metadataOnly: true };
    const live = await hub.loader.live.list(ManifestWork, scope, context);
    const isAwaited = live.some(
      ({ metadata }) => !metadata.deletionTimestamp || hub.cache(clusters).get(metadata.namespace),
    );
    return isAwaited ? requeue() : continueProcessing();
  });
}
