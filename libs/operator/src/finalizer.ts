import {
  type CallOptions,
  type Client,
  type Kind,
  type KubeObject,
  patchObject,
  type Stored,
} from '@keelson/kube';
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
    const hold = async (held: boolean): Promise<void> => {
      const object = context.state.get(subject);
      context.state.set(
        subject,
        await writeFinalizer(client, kind, object, { finalizer, held }, context),
      );
    };

    const { deletionTimestamp, finalizers = [] } = context.state.get(subject).metadata;
    const isHeld = finalizers.includes(finalizer);
    if (!deletionTimestamp) {
      if (!isHeld) await hold(true);
      return continueProcessing();
    }
    if (!isHeld) return stopProcessing();
    const outcome = await runTask(cleanUp, context);
    if (outcome.kind !== 'continue') return outcome;
    await hold(false);
    return stopProcessing();
  });
}

/** Adds or removes one finalizer. It fails as stale if the object has changed since it was read. */
export function writeFinalizer<T extends KubeObject>(
  client: Client<NoInfer<T>>,
  kind: Kind<T>,
  object: Stored<NoInfer<T>>,
  { finalizer, held }: { readonly finalizer: string; readonly held: boolean },
  call: CallOptions,
): Promise<Stored<T>> {
  const others = (object.metadata.finalizers ?? []).filter((other) => other !== finalizer);
  const finalizers = held ? [...others, finalizer] : others;
  return patchObject(
    client,
    kind,
    object,
    ({ metadata }) => (metadata.finalizers = finalizers),
    call,
  );
}
