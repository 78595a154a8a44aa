import { isCompleted, phaseOf } from '@keelson/api-konflux';
import { action, fromKey } from '@keelson/tasks';
import { adapterKey } from '../adapter.ts';

/**
 * Makes sure, before a run starts, that it is the only one that can, and that deleting the request
 * will stop it. Once the request is Running, its claim never moves to another run.
 */
export const ensurePipelineRunIsClaimed = action(
  'ensurePipelineRunIsClaimed',
  fromKey(adapterKey, (adapter) =>
    adapter.claim(phaseOf(adapter.request) === 'Waiting' ? adapter.run?.metadata.uid : undefined),
  ),
  { guard: fromKey(adapterKey, ({ request }) => !isCompleted(request)) },
);
