import { action, fromKey } from '@keelson/tasks';
import { type Adapter, adapterKey, runKey } from '../adapter.ts';
import { startDeadlineOf } from '../decisions/deadline.ts';
import { expiredStatus } from '../decisions/request-status.ts';
import { discardRun } from '../retire-run.ts';

/** Fails a request that has waited past its timeout: a release that has given up must not sign. */
export const ensureOverdueRequestIsFailed = action(
  'ensureOverdueRequestIsFailed',
  fromKey(adapterKey, async (adapter, context) => {
    // The run goes first, so that nothing can start it after the request has said that it never ran.
    if (adapter.run) await discardRun(adapter.service.local, adapter.run, context);
    await adapter.writeStatus(expiredStatus(adapter.request, new Date()));
    return undefined;
  }),
  { guard: fromKey(adapterKey, isOverdue), register: { key: runKey } },
);

function isOverdue({ awaitsStart, request }: Adapter): boolean {
  return awaitsStart && Date.now() >= startDeadlineOf(request);
}
