import { keyOf } from '@keelson/kube';
import { reconciledKey } from '@keelson/operator';
import { continueProcessing, operation, stopProcessing, type Task } from '@keelson/tasks';
import { Adapter, adapterKey, runKey } from '../adapter.ts';
import { ownRunOf } from '../decisions/run-ownership.ts';
import type { Service } from '../service.ts';

/** Reads a request and its run from the caches. An invalid one goes on too, so that its author is told. */
export function loadInternalRequest(service: Service): Task {
  const { remote, local, views } = service;
  return operation('loadInternalRequest', async (context) => {
    const { state } = context;
    const request = await remote.loader.get(views.requests, state.get(reconciledKey), context);
    if (!request) return stopProcessing();

    const runs = await local.loader.lookup(views.runs, 'request', keyOf(request), context);
    state.set(adapterKey, new Adapter(service, request, context));
    state.set(runKey, ownRunOf(request, runs));
    return continueProcessing();
  });
}
