import type { Cluster, KubeObject, Stored, View } from '@keelson/kube';
import {
  type Awaitable,
  continueProcessing,
  operation,
  requeueWithError,
  type RuntimeContext,
  type StateKey,
  stopProcessing,
  type Task,
} from '@keelson/tasks';
import { reconciledKey } from './controller.ts';
import type { Events } from './operator.ts';
import { TerminalError } from './terminal-error.ts';

interface LoadOptions {
  /** For forgetting what was kept about the key. */
  readonly whenGone?: (key: string, context: RuntimeContext) => Awaitable<void>;
  /** Gets an `InvalidSpec` warning, for the object's author, who may not see our log. */
  readonly events?: Events;
}

/**
 * The usual first step: stores the object that the pass is for. The pass stops if it is gone, and
 * fails for good if it is invalid, unless it is being deleted, which nothing may block.
 */
export function load<T extends KubeObject, Cached extends Stored = Stored<T>>(
  { loader }: Pick<Cluster<NoInfer<T>>, 'loader'>,
  view: View<T, Cached>,
  into: StateKey<NoInfer<Cached>>,
  { whenGone, events }: LoadOptions = {},
): Task {
  return operation(`load${view.kind.kind}`, async (context) => {
    const key = context.state.get(reconciledKey);
    const object = await loader.get(view, key, context);
    if (!object) {
      await whenGone?.(key, context);
      return stopProcessing();
    }
    const problem = object.metadata.deletionTimestamp ? undefined : view.kind.validate?.(object);
    if (problem) {
      events?.warning(object, 'InvalidSpec', problem);
      return requeueWithError(new TerminalError(`Mend this ${view.kind.kind}: ${problem}`));
    }
    context.state.set(into, object);
    return continueProcessing();
  });
}
