import { continueProcessing, stopProcessing } from '@keelson/tasks';
import { requestOperation } from '../adapter.ts';

/**
 * Holds a request back while a cap on runs is reached, until the queue wakes it. It gets no
 * condition, because clients take any reason they do not know for a failure.
 */
export const ensureRequestHasItsTurn = requestOperation('ensureRequestHasItsTurn', (adapter) => {
  if (!adapter.isNew) return continueProcessing();

  return adapter.service.queue.mayStart(adapter.request) ? continueProcessing() : stopProcessing();
});
