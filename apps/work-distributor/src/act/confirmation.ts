import { CONFIRM_REMOVAL_ANNOTATION, WorkBundle } from '@keelson/api-keelson';
import type { Stored } from '@keelson/kube';
import { action, fromKey, type Task } from '@keelson/tasks';
import type { Service } from '../service.ts';
import { bundleKey, passKey } from '../state.ts';

/** Takes a confirmation off the bundle once the rows have stored it. It would allow nothing more. */
export function ensureConfirmationIsSpent({ hub }: Service): Task {
  const spend = fromKey(bundleKey, (bundle, context): Promise<Stored<WorkBundle>> => {
    const { namespace, name, resourceVersion } = bundle.metadata;
    const metadata = { resourceVersion, annotations: { [CONFIRM_REMOVAL_ANNOTATION]: null } };
    return hub.client.patch(WorkBundle, { namespace, name }, { metadata }, context);
  });
  return action('ensureConfirmationIsSpent', spend, {
    guard: fromKey(passKey, ({ rollout }) => rollout.confirmed),
    register: { key: bundleKey },
  });
}
