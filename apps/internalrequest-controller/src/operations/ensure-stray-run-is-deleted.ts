import { action, fromKey } from '@keelson/tasks';
import { adapterKey, runKey } from '../adapter.ts';
import { isStray } from '../decisions/run-claim.ts';
import { discardRun } from '../retire-run.ts';

/**
 * Deletes a pending run that will never start, such as one that a former leader created late. The
 * pass goes on as if it had not been there.
 */
export const ensureStrayRunIsDeleted = action(
  'ensureStrayRunIsDeleted',
  fromKey(adapterKey, async ({ request, run, service }, context) => {
    if (run) await discardRun(service.local, run, context);
    return service.vanishedRuns.of(request);
  }),
  {
    guard: fromKey(adapterKey, ({ request, run }) => !!run && isStray(request, run)),
    log: { message: 'Deleting a pending run that will never start' },
    register: { key: runKey },
  },
);
