import type { RuntimeContext } from './context.ts';
import { mergeOutcomes, type Outcome } from './outcome.ts';
import { operation, runTask, type Task, type TaskOptions } from './task.ts';

export interface WorkflowSteps extends TaskOptions {
  /** Any outcome but "continue" ends the workflow here. */
  readonly precondition?: Task;
  /** Run together. All of them finish, whatever the others do. */
  readonly tasks: readonly Task[];
  /** Runs after the tasks even if they failed, so that it can report on them. */
  readonly postcondition?: Task;
}

export function workflow(name: string, steps: WorkflowSteps): Task {
  return operation(name, (context) => runSteps(steps, context), steps);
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
