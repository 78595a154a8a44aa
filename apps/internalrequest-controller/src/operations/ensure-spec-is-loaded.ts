import { InternalRequest } from '@keelson/api-konflux';
import { continueProcessing, fromKey, operation, requeue } from '@keelson/tasks';
import { adapterKey } from '../adapter.ts';

/** Reads a spec that is too large for the cache, for as long as the request has not started. */
export const ensureSpecIsLoaded = operation(
  'ensureSpecIsLoaded',
  fromKey(adapterKey, async (adapter, context) => {
    const { metadata } = adapter.request;
    const whole = await adapter.service.remote.loader.live.get(InternalRequest, metadata, context);
    // The earlier steps judged the cached version.
    if (whole?.metadata.resourceVersion !== metadata.resourceVersion) return requeue();

    adapter.request = whole;
    return continueProcessing();
  }),
  { guard: fromKey(adapterKey, ({ awaitsStart, request }) => awaitsStart && !request.spec) },
);
