import { CONFIRM_REMOVAL_ANNOTATION, WorkBundle } from '@keelson/api-keelson';
import { continueProcessing, operation, type Task } from '@keelson/tasks';
import type { Service } from '../service.ts';
import { bundleKey, rosterKey } from '../state.ts';
import { isRemovalConfirmed } from './ensure-removals-are-guarded.ts';

/**
 * Takes a confirmation off the bundle once the rows have stored it. Clusters can be deselected
 * without a new generation, and one left in place would allow that too.
 */
export function ensureConfirmationIsSpent({ hub }: Service): Task {
  return operation('ensureConfirmationIsSpent', async (context) => {
    const bundle = context.state.get(bundleKey);
    if (!isRemovalConfirmed(bundle) || !context.state.get(rosterKey).settled) {
      return continueProcessing();
    }
    const { namespace, name, resourceVersion } = bundle.metadata;
    const metadata = { resourceVersion, annotations: { [CONFIRM_REMOVAL_ANNOTATION]: null } };
    const stored = await hub.client.patch(WorkBundle, { namespace, name }, { metadata }, context);
    context.state.set(bundleKey, stored);
    return continueProcessing();
  });
}
