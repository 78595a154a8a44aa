import { reconciledKey } from '@keelson/operator';
import { operation, runTask, stopProcessing, type Task } from '@keelson/tasks';
import { ScopeLocks } from '../graph/scope-locks.ts';
import type { Service } from '../service.ts';
import { scopeKey } from '../state.ts';

/** Runs the steps on the scope of the queued node, once no other pass overlaps it. */
export function inLockedScope({ watched }: Service, steps: Task): Task {
  const locks = new ScopeLocks(watched.graph);
  return operation('inLockedScope', async (context) => {
    const outcome = await locks.withScope(context.state.get(reconciledKey), (scope) => {
      context.state.set(scopeKey, scope);
      return runTask(steps, context);
    });
    return outcome ?? stopProcessing();
  });
}
