import { phaseOf } from '@keelson/api-konflux';
import { action, fromKey } from '@keelson/tasks';
import { adapterKey, runKey } from '../adapter.ts';
import { refusalOfAccount } from '../decisions/admission.ts';
import { rejectedStatus } from '../decisions/request-status.ts';
import { isPending } from '../decisions/run-claim.ts';
import { discardRun } from '../retire-run.ts';

/** Judges the account that the run really has: where a request names none, Tekton's config does. */
export const ensureRunAccountIsAllowed = action(
  'ensureRunAccountIsAllowed',
  fromKey(adapterKey, async (adapter, context) => {
    const { request, run, service } = adapter;
    const refusal = run && refusalOfAccount(run, service.limits);
    if (!refusal) return run;

    await adapter.writeStatus(rejectedStatus(request, refusal, new Date()));
    await discardRun(service.local, run, context);
    return undefined;
  }),
  {
    guard: fromKey(
      adapterKey,
      ({ request, run }) => !!run && isPending(run) && phaseOf(request) === 'Waiting',
    ),
    register: { key: runKey },
  },
);
