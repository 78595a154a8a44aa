import type { V1ObjectMeta, V1OwnerReference } from '@kubernetes/client-node';
import type { Wire } from './built-in.ts';

export type OwnerReference = Wire<V1OwnerReference>;

export interface ObjectMeta extends Wire<V1ObjectMeta> {
  name: string;
}

/** An object as the API server sends it: plain JSON, with times as strings. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
  /** Never set: it carries the type of the fields once the server has filled in their defaults. */
  readonly defaulted?: unknown;
}

export interface NamespacedObject extends KubeObject {
  metadata: ObjectMeta & { namespace: string };
}

/** An object that was read from a server, and so has an identity and its defaults. */
export type Stored<T extends KubeObject = KubeObject> = NonNullable<T['defaulted']> &
  T & {
    metadata: { uid: string; resourceVersion: string; creationTimestamp: string };
  };

export interface ObjectRef {
  readonly namespace?: string | undefined;
  readonly name: string;
}

/** Where a kind lives in the API. `T` is the type of its objects. */
export interface Kind<T extends KubeObject = KubeObject> {
  readonly apiVersion: T['apiVersion'];
  readonly kind: T['kind'];
  readonly plural: string;
  readonly namespaced: boolean;
  /** Says what is wrong with an object, if anything. */
  readonly validate?: (object: unknown) => string | undefined;
  /** Its status has `conditions`, in which a controller that loads it may report. */
  readonly hasConditions?: boolean;
  /** Never set: it only carries the type. */
  readonly objectType?: T;
}

export type ObjectOf<K extends Kind> = NonNullable<K['objectType']>;

/** `namespace/name`, or the bare name of a cluster-scoped object. */
export function keyOf(subject: ObjectRef | { metadata: ObjectRef }): string {
  const { namespace, name } = 'metadata' in subject ? subject.metadata : subject;
  return namespace ? `${namespace}/${name}` : name;
}

export function refOf(key: string): ObjectRef {
  const slash = key.indexOf('/');
  return slash < 0 ? { name: key } : { namespace: key.slice(0, slash), name: key.slice(slash + 1) };
}

/** The API group, which is empty for the core kinds. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** The name that kubectl, RBAC and CRDs use, such as `certificates.cert-manager.io`. */
export function resourceName({ apiVersion, plural }: Kind): string {
  const group = groupOf(apiVersion);
  return group ? `${plural}.${group}` : plural;
}

export function controllerOf(object: KubeObject): OwnerReference | undefined {
  return object.metadata.ownerReferences?.find((owner) => owner.controller);
}

/** A `metav1.Time`: whole seconds, as the API server stores it. */
export function timestamp(time: Date = new Date()): string {
  return time.toISOString().replace(/\.\d+Z$/, 'Z');
}

/** A `metav1.MicroTime`, which is refused unless it has exactly six fraction digits. */
export function microTimestamp(time: Date = new Date()): string {
  return time.toISOString().replace('Z', '000Z');
}
