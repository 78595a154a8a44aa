import { ManifestWork } from '@keelson/api-ocm';
import { keyOf } from '@keelson/kube';
import { BUNDLE_LABEL, bundleLabelOf } from '@keelson/rollout';
import { continueProcessing, operation, requeueAfter, type Task } from '@keelson/tasks';
import type { Service } from '../service.ts';
import { bundleKey } from '../state.ts';
import * as views from '../views.ts';

/** The work's event starts the next pass sooner. Waiting for it is no failure to back off from. */
const RECHECK_MS = 1000;

/**
 * Puts back a label that was taken off a work. Such a work drops out of the cache as if deleted,
 * and packing its objects anew could lose them. So nothing goes on until the cache has every work,
 * including those that the last pass created.
 */
export function ensureWorksAreLabelled({ hub: { client, loader } }: Service): Task {
  return operation('ensureWorksAreLabelled', async (context) => {
    const { metadata } = context.state.get(bundleKey);
    const label = bundleLabelOf(metadata);
    const cached = await loader.lookup(views.works, 'bundle', label, context);
    const seen = new Set(cached.map((work) => work.metadata.uid));
    const claims = await loader.lookup(views.claims, 'bundle', keyOf(metadata), context);
    const unseen = claims.filter((claim) => !seen.has(claim.metadata.uid));
    if (unseen.length === 0) return continueProcessing();

    for (const claim of unseen.filter((each) => each.label !== label)) {
      const { namespace, name, resourceVersion } = claim.metadata;
      const patch = { metadata: { resourceVersion, labels: { [BUNDLE_LABEL]: label } } };
      await client.patch(ManifestWork, { namespace, name }, patch, context);
    }
    return requeueAfter(RECHECK_MS);
  });
}
