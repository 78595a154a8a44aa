import {
  type ControllerDefinition,
  type Operator,
  prepareOperator,
  type Trigger,
} from '@keelson/operator';
import { type Outcome, type RuntimeContext, runTask, type Task } from '@keelson/tasks';
import type { SandboxCluster } from './cluster.ts';

export interface PassOptions {
  /** `namespace/name` of the object that the pass is for. */
  readonly key?: string;
  /** Runs first: to set the state that earlier steps would have set, or to override a load. */
  readonly arrange?: (context: RuntimeContext) => void;
}

const QUIET = ['--metrics-bind-address=0', '--health-probe-bind-address=0', '--log-level=error'];

/**
 * Runs one pass of a controller, or one task, in this process and as the cluster's administrator.
 * Its caches are filled first, so it sees everything that the test has written.
 */
export async function runPass(
  cluster: SandboxCluster,
  build: (operator: Operator) => ControllerDefinition | Task,
  { key = '', arrange }: PassOptions = {},
): Promise<Outcome> {
  const done = new AbortController();
  let outcome: Outcome | undefined;

  const once = (task: Task): Task => ({
    name: 'runPass',
    async run(context) {
      done.abort();
      arrange?.(context);
      return (outcome ??= await runTask(task, context));
    },
  });
  const start: Trigger = (enqueue) => {
    enqueue(key);
    return () => undefined;
  };
  const setUp = (operator: Operator): void => {
    const built = build(operator);
    const task = once('task' in built ? built.task : built);
    operator.control({ name: built.name, triggers: [start], task });
  };

  const args = [`--kubeconfig=${cluster.kubeconfig}`, ...QUIET];
  const manager = await prepareOperator({ name: 'test', description: '', setUp }, args, {});
  await manager?.run(AbortSignal.any([done.signal, cluster.signal]));
  if (!outcome) throw new Error('The pass did not run: the sandbox stopped, or `arrange` threw.');
  return outcome;
}
