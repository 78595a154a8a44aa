import { InternalServicesConfig } from '@keelson/api-konflux';
import { continueProcessing, fromKey, operation, requeue } from '@keelson/tasks';
import { adapterKey } from '../adapter.ts';
import { refusalOf } from '../decisions/admission.ts';
import { rejectedStatus } from '../decisions/request-status.ts';
import { CONFIG_NAME } from '../names.ts';

/**
 * Rejects a request that may not or cannot run. One that has a run is never judged again, so a
 * change of config loses no result.
 */
export const ensureRequestIsAllowed = operation(
  'ensureRequestIsAllowed',
  fromKey(adapterKey, async (adapter, context) => {
    const { request, service } = adapter;
    const { local, namespace, limits } = service;
    if (!refusalOf(request, await adapter.loadConfig(), limits)) return continueProcessing();

    // A rejection is final, and the config may have been mended a moment ago.
    const ref = { namespace, name: CONFIG_NAME };
    const config = await local.loader.live.get(InternalServicesConfig, ref, context);
    const refusal = refusalOf(request, config, limits);
    if (!refusal) return requeue();

    await adapter.writeStatus(rejectedStatus(request, refusal, new Date()));
    return continueProcessing();
  }),
  { guard: fromKey(adapterKey, ({ isNew }) => isNew) },
);
