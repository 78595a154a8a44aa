import { ManifestWork } from '@keelson/api-ocm';
import { keyOf } from '@keelson/kube';
import { BUNDLE_LABEL, bundleLabelOf } from '@keelson/rollout';
import { action, fromKey, type Task } from '@keelson/tasks';
import { claims } from '../observe/views.ts';
import type { Service } from '../service.ts';
import { bundleKey } from '../state.ts';

/** Puts back a label that was taken off a work, which made it drop out of the cache as if deleted. */
export function ensureWorksAreLabelled({ hub: { client, loader } }: Service): Task {
  const relabel = fromKey(bundleKey, async ({ metadata }, context) => {
    const labels = { [BUNDLE_LABEL]: bundleLabelOf(metadata) };
    for (const claim of await loader.lookup(claims, 'mislabelled', keyOf(metadata), context)) {
      const { namespace, name, resourceVersion } = claim.metadata;
      const patch = { metadata: { resourceVersion, labels } };
      await client.patch(ManifestWork, { namespace, name }, patch, context);
    }
  });
  return action('ensureWorksAreLabelled', relabel);
}
