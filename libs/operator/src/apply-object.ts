import { type Cluster, type KubeObject, shortHash, type Stored, type View } from '@keelson/kube';
import type { RuntimeContext } from '@keelson/tasks';
import { checkNotAnothers } from './ownership.ts';

interface Target<T extends KubeObject> {
  readonly cluster: Pick<Cluster<T>, 'client' | 'loader'>;
  readonly view: View<T>;
}

/** Without it, a field that is no longer wanted would look like one that someone else added. */
const HASH_ANNOTATION = 'keelson.dev/applied-hash';

export async function applyObject<T extends KubeObject>(
  { cluster: { client, loader }, view }: Target<T>,
  wanted: T,
  context: RuntimeContext,
): Promise<Stored<T>> {
  const { kind } = view;
  // The view may not select a stranger's object, or may not have heard of it yet.
  const existing =
    (await loader.get(view, wanted.metadata, context)) ??
    (await loader.live.get(kind, wanted.metadata, context));
  if (existing) checkNotAnothers(existing, wanted);

  const hash = shortHash(JSON.stringify(wanted), 32);
  const annotations = { ...wanted.metadata.annotations, [HASH_ANNOTATION]: hash };
  const resourceVersion = existing?.metadata.resourceVersion;
  const object = { ...wanted, metadata: { ...wanted.metadata, annotations, resourceVersion } };
  return existing && contains(existing, object) ? existing : client.apply(kind, object, context);
}

/** The server adds defaults and drops empty values, so equality would never hold. */
function contains(actual: unknown, wanted: unknown): boolean {
  if (wanted === undefined || wanted === null) return true;
  if (typeof wanted !== 'object') return actual === wanted || (actual === undefined && !wanted);
  const fields = (actual ?? {}) as Record<string, unknown>;
  return Object.entries(wanted).every(([key, value]) => contains(fields[key], value));
}
