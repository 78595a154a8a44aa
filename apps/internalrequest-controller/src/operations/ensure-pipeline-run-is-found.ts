import { phaseOf } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { action, fromKey } from '@keelson/tasks';
import { type Adapter, adapterKey, runKey } from '../adapter.ts';
import { isPending } from '../decisions/run-claim.ts';
import { ownRunOf, runLabelsOf } from '../decisions/run-ownership.ts';

/** Asks the API server for the request's run, where a cache that is behind could mislead. */
export const ensurePipelineRunIsFound = action(
  'ensurePipelineRunIsFound',
  fromKey(adapterKey, async ({ request, service }, context) => {
    const scope = { namespace: service.namespace, selector: { matchLabels: runLabelsOf(request) } };
    const runs = await service.local.loader.live.list(PipelineRun, scope, context);
    return ownRunOf(request, runs) ?? service.vanishedRuns.of(request);
  }),
  { guard: fromKey(adapterKey, isInDoubt), register: { key: runKey } },
);

/** A run is started only after the finalizer is added, so a fresh request is spared the question. */
function isInDoubt({ run, hasFinalizer, request }: Adapter): boolean {
  return run ? isPending(run) : hasFinalizer || phaseOf(request) === 'Running';
}
