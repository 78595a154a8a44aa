import { type InternalRequest, isCompleted } from '@keelson/api-konflux';
import type { PipelineRun } from '@keelson/api-tekton';
import { keyOf } from '@keelson/kube';
import { changesTo, specChanged, type Trigger } from '@keelson/operator';
import { outcomeOf } from './decisions/request-status.ts';
import { requestKeysOf } from './decisions/run-ownership.ts';
import { FINALIZER } from './names.ts';
import type { Service } from './service.ts';

/** What starts a pass over a request. Settled requests, however many, start none. */
export function requestTriggers({ caches, queue }: Service): Trigger[] {
  const { requests, runs, configs } = caches;
  return [
    changesTo(requests, { map: unsettledKeyOf, when: specChanged }),
    changesTo(runs, { map: requestKeysOf, when: runEnded, ignoreOwnWrites: true }),
    changesTo(configs, {
      map: () => [
        ...requests.lookup('phase', 'Waiting').map((request) => keyOf(request)),
        ...runs.list().flatMap(requestKeysOf),
      ],
    }),
    (enqueue) => queue.onTurn(enqueue),
  ];
}

export function runEnded(previous: PipelineRun, current: PipelineRun): boolean {
  return (
    outcomeOf(previous)?.status !== outcomeOf(current)?.status ||
    previous.metadata.deletionTimestamp !== current.metadata.deletionTimestamp
  );
}

function unsettledKeyOf(request: InternalRequest): string[] {
  const settled = isCompleted(request) && !request.metadata.finalizers?.includes(FINALIZER);
  return settled ? [] : [keyOf(request)];
}
