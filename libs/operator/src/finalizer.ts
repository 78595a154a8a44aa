import type { Client, Kind, KubeObject, Stored } from '@keelson/kube';
import {
  continueProcessing,
  operation,
  runTask,
  type StateKey,
  stopProcessing,
  type Task,
} from '@keelson/tasks';

interface FinalizerOptions<T extends KubeObject> {
  readonly client: Client<NoInfer<T>>;
  readonly kind: Kind<T>;
  readonly subject: StateKey<Stored<NoInfer<T>>>;
  readonly finalizer: string;
  /** Only "continue" lets the object go. It must cope with set-up never having run. */
  readonly cleanUp: Task;
}

/**
 * Put it before the first side effect. A live object gets the finalizer and goes on. One that is
 * being deleted is cleaned up after, then released, and goes no further.
 */
export function ensureFinalizer<T extends KubeObject>(options: FinalizerOptions<T>): Task {
  const { client, kind, subject, finalizer, cleanUp } = options;
  return operation('ensureFinalizer', async (context) => {
    const setFinalizers = async (change: (present: string[]) => string[]): Promise<void> => {
      const {
        namespace,
        name,
        resourceVersion,
        finalizers = [],
      } = context.state.get(subject).metadata;
      const metadata = { resourceVersion, finalizers: change(finalizers) };
      context.state.set(
        subject,
        await client.patch(kind, { namespace, name }, { metadata }, context),
      );
    };
    const { deletionTimestamp, finalizers = [] } = context.state.get(subject).metadata;
    const held = finalizers.includes(finalizer);
    if (!deletionTimestamp) {
      if (!held) await setFinalizers((present) => [...present, finalizer]);
      return continueProcessing();
    }
    if (!held) return stopProcessing();
    const outcome = await runTask(cleanUp, context);
    if (outcome.kind !== 'continue') return outcome;
    await setFinalizers((present) => present.filter((name) => name !== finalizer));
    return stopProcessing();
  });
}
