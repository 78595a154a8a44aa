import { fromKey, operation, requeueAfter } from '@keelson/tasks';
import { adapterKey } from '../adapter.ts';
import { startDeadlineOf } from '../decisions/deadline.ts';
import { describeCaps } from '../decisions/run-slots.ts';

/** Clients poll this often. A shorter wait, as in a burst, is not worth a write and an Event. */
const UNREPORTED_WAIT_MS = 5000;

/** Holds a request back while a cap on runs is reached, until the queue or its deadline wakes it. */
export const ensureRequestHasItsTurn = operation(
  'ensureRequestHasItsTurn',
  fromKey(adapterKey, async (adapter) => {
    const { request, service } = adapter;
    const deadline = startDeadlineOf(request);
    const reportAt = Date.parse(request.metadata.creationTimestamp) + UNREPORTED_WAIT_MS;
    if (Date.now() < reportAt) return requeueAfter(Math.min(reportAt, deadline) - Date.now());

    const message = `The controller runs at most ${describeCaps(service.queue.caps)}, and no slot was free.`;
    await adapter.reportWaiting({ reason: 'TooManyRuns', message });
    return requeueAfter(deadline - Date.now());
  }),
  {
    guard: fromKey(
      adapterKey,
      ({ isNew, request, service }) => isNew && !service.queue.hasSlot(request),
    ),
  },
);
