import type { ListOptions } from '../http/client.ts';
import type { Kind, KubeObject, Stored } from '../objects/object.ts';

/**
 * Which objects of a kind to cache, and in what form. A cluster keeps one cache per view, by
 * identity, so define each view once.
 */
export interface View<
  T extends KubeObject = KubeObject,
  Cached extends Stored = Stored<T>,
  Index extends string = never,
> extends Omit<ListOptions, 'namespace'> {
  readonly kind: Kind<T>;
  /** Default: the namespaces that the cluster was told to watch. */
  readonly namespaces?: readonly string[] | 'all' | undefined;
  /** While the kind is not installed, the cache counts as synced and empty. */
  readonly optional?: boolean;
  /** Neither readiness nor the workers wait for it to fill. Check `synced` before reading it. */
  readonly background?: boolean;
  /** Keeps only what is needed of each object. It must keep the name, UID and version. */
  transform?(object: Stored<T>): Cached;
  /** For each index, the values under which an object can be looked up. */
  readonly indexes?: Readonly<Record<Index, (object: Cached) => readonly string[]>>;
}

/** Infers the types of a view. */
export function defineView<
  T extends KubeObject,
  Cached extends Stored = Stored<T>,
  Index extends string = never,
>(view: View<T, Cached, Index>): View<T, NoInfer<Cached>, NoInfer<Index>> {
  return view;
}
