import type { Awaitable, RuntimeContext } from './context.ts';
import { mergeOutcomes, type Outcome } from './outcome.ts';
import { operation, runTask, type Task } from './task.ts';

export interface WorkflowSteps {
  /** Any outcome but "continue" ends the workflow here. */
  readonly precondition?: Task;
  /** Run together. All of them finish, whatever the others do. */
  readonly tasks: readonly Task[];
  /** Runs after the tasks even if they failed, so that it can report on them. */
  readonly postcondition?: Task;
  /** Gets the error of any part, and decides the outcome, so it can recover. */
  readonly errorHandler?: (error: Error, context: RuntimeContext) => Awaitable<Outcome>;
}

export function workflow(name: string, steps: WorkflowSteps): Task {
  return operation(name, async (context) => {
    const outcome = await runSteps(steps, context);
    if (outcome.kind !== 'error' || !steps.errorHandler) return outcome;
    return steps.errorHandler(outcome.error, context);
  });
}

async function runSteps(
  { precondition, tasks, postcondition }: WorkflowSteps,
  context: RuntimeContext,
): Promise<Outcome> {
  const entry = precondition && (await runTask(precondition, context));
  if (entry && entry.kind !== 'continue') return entry;
  const outcomes = await Promise.all(tasks.map((task) => runTask(task, context)));
  if (postcondition) outcomes.push(await runTask(postcondition, context));
  return mergeOutcomes(outcomes);
}
