import { ManifestWork } from '@keelson/apis/ocm';
import { BUNDLE_LABEL, bundleKey } from '@keelson/manifests/internal';
import { continueProcessing, operation, requeue, stopProcessing, type Task } from '@keelson/tasks';
import { bundleState, passState } from '../pass.ts';
import type { Service } from '../service.ts';

/** Lets a deleted bundle go only when the API server itself, and not a cache, has no work of it. */
export function ensureNoWorkRemains({ hub }: Service): Task {
  return operation('ensureNoWorkRemains', async (context) => {
    const { works, clusters } = context.state.get(passState);
    if (works.size > 0) return stopProcessing();

    const key = bundleKey(context.state.get(bundleState).metadata);
    const scope = { selector: { matchLabels: { [BUNDLE_LABEL]: key } }, metadataOnly: true };
    const live = await hub.loader.live.list(ManifestWork, scope, context);
    const awaited = live.filter(
      ({ metadata }) => !metadata.deletionTimestamp || clusters.has(metadata.namespace),
    );
    return awaited.length > 0 ? requeue() : continueProcessing();
  });
}
