import { PipelineRun } from '@keelson/api-tekton';
import { action, fromKey } from '@keelson/tasks';
import { adapterKey, runKey } from '../adapter.ts';
import { mayStart } from '../decisions/run-claim.ts';

/** Lets Tekton start the claimed run, now that the request says that it runs. */
export const ensurePipelineRunIsStarted = action(
  'ensurePipelineRunIsStarted',
  fromKey(adapterKey, ({ run, service }, context) => {
    // Sent late, this can neither start a namesake nor undo a cancellation. A resourceVersion would
    // also do that, but Tekton's own writes to a pending run would keep failing it.
    const patch = [
      { op: 'test', path: '/metadata/uid', value: run?.metadata.uid },
      { op: 'test', path: '/spec/status', value: 'PipelineRunPending' },
      { op: 'remove', path: '/spec/status' },
    ];
    return run && service.local.client.jsonPatch(PipelineRun, run.metadata, patch, context);
  }),
  {
    guard: fromKey(adapterKey, ({ request, run }) => !!run && mayStart(request, run)),
    register: { key: runKey },
  },
);
