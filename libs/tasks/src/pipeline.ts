import { continueProcessing } from './outcome.ts';
import { operation, runTask, type Task, type TaskOptions } from './task.ts';

/** Runs steps in order, and ends with the first outcome that is not "continue". */
export function pipeline(name: string, steps: readonly Task[], options?: TaskOptions): Task {
  const run: Task['run'] = async (context) => {
    for (const step of steps) {
      const outcome = await runTask(step, context);
      if (outcome.kind !== 'continue') return outcome;
    }
    return continueProcessing();
  };
  return operation(name, run, options);
}
