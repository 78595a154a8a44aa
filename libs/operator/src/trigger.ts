import { type Cache, type Change, keyOf, type KubeObject, type Stored } from '@keelson/kube';

/** `initial` marks a key that has not just changed, which gives way to those that have. */
export type Enqueue = (key: string, options?: { initial?: boolean | undefined }) => void;

/** Chooses which keys are queued. It starts when this replica leads, and returns how to stop. */
export type Trigger = (enqueue: Enqueue) => () => void;

interface ChangesOptions<T> {
  /** The keys that care about an object, asked of its old and its new state. Default: its own. */
  readonly map?: (object: T) => Iterable<string>;
  /** Which updates matter. Additions and deletions always do. */
  readonly when?: (previous: T, current: T) => boolean;
  /**
   * Saves the pass that a create, a delete, or a write under the cached `resourceVersion` would
   * cause. Only a saving: a write that the watch reports before its answer comes still queues keys.
   */
  readonly ignoreOwnWrites?: boolean;
}

/** A new value of this annotation asks for a pass. Echo it in `status.lastHandledReconcileAt`. */
export function reconcileRequestOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.['reconcile.keelson.dev/requestedAt'];
}

const RESYNC_MS = 10 * 60 * 60 * 1000;

/** Queues keys for what a cache holds, for each change to it, and again about every ten hours. */
export function changesTo<T extends Stored>(
  cache: Pick<Cache<T>, 'subscribe'>,
  { map = (object) => [keyOf(object)], when, ignoreOwnWrites }: ChangesOptions<NoInfer<T>> = {},
): Trigger {
  return (enqueue) => {
    const follow = ({ previous, current, initial, own }: Change<T>): void => {
      if (own && ignoreOwnWrites) return;
      if (previous && current && when && !when(previous, current)) return;
      const keys = [previous, current].flatMap((object) => (object ? [...map(object)] : []));
      for (const key of new Set(keys)) enqueue(key, { initial });
    };
    let unsubscribe = cache.subscribe(follow);
    const resync = setInterval(
      () => {
        unsubscribe();
        unsubscribe = cache.subscribe(follow);
      },
      RESYNC_MS * (1 + Math.random() / 10),
    );
    return () => {
      clearInterval(resync);
      unsubscribe();
    };
  };
}

/** A `when` that ignores status: it passes a new spec, the start of deletion, or a request. */
export function specChanged(before: Stored, after: Stored): boolean {
  return (
    before.metadata.generation !== after.metadata.generation ||
    before.metadata.deletionTimestamp !== after.metadata.deletionTimestamp ||
    reconcileRequestOf(before) !== reconcileRequestOf(after)
  );
}
