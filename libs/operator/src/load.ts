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
import { TerminalError } from './terminal-error.ts';

interface LoadOptions<T> {
  /** For forgetting what was kept about the key. */
  readonly whenGone?: (key: string, context: RuntimeContext) => Awaitable<void>;
  /** For telling the object's author, who may not see our log. */
  readonly whenInvalid?: (object: T, problem: string, context: RuntimeContext) => Awaitable<void>;
}

/**
 * The usual first step: stores the object that the pass is for. The pass stops if it is gone, and
 * fails for good if it is invalid, unless it is being deleted, which nothing may block.
 */
export function load<T extends KubeObject, Cached extends Stored = Stored<T>>(
  { loader }: Pick<Cluster<NoInfer<T>>, 'loader'>,
  view: View<T, Cached>,
  into: StateKey<NoInfer<Cached>>,
  { whenGone, whenInvalid }: LoadOptions<NoInfer<Cached>> = {},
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
      await whenInvalid?.(object, problem, context);
      return requeueWithError(new TerminalError(`Mend this ${view.kind.kind}: ${problem}`));
    }
    context.state.set(into, object);
    return continueProcessing();
  });
}
