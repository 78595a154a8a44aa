import {
  controllerOf,
  keyOf,
  type KubeObject,
  type OwnerReference,
  type Stored,
} from '@keelson/kube';
import { TerminalError } from './terminal-error.ts';

/** The object is another controller's, or was made by hand, so it was left alone. */
export class NotOursError extends Error {
  override readonly name = 'NotOursError';
  readonly object: Stored;

  constructor(object: Stored, controller?: OwnerReference) {
    const whose = controller
      ? `belongs to ${controller.kind} ${controller.name}`
      : 'was made by someone else';
    super(`${object.kind} ${keyOf(object)} ${whose}: delete it, or use another name`);
    this.object = object;
  }
}

/** A copy that the garbage collector deletes with its owner. */
export function withOwner<T extends KubeObject>(object: T, owner: Stored, controller: boolean): T {
  const { apiVersion, kind, metadata } = owner;
  if (metadata.namespace && metadata.namespace !== object.metadata.namespace) {
    // The garbage collector would take the owner for missing, and delete the object.
    throw new TerminalError(
      `${kind} ${keyOf(owner)} cannot own ${object.kind} ${keyOf(object)}: put both in one namespace`,
    );
  }
  const { name, uid } = metadata;
  const reference = { apiVersion, kind, name, uid, ...(controller && { controller }) };
  const others = (object.metadata.ownerReferences ?? []).filter((other) => other.uid !== uid);
  return { ...object, metadata: { ...object.metadata, ownerReferences: [...others, reference] } };
}

/** Throws if `existing` has a controller that `wanted` does not name as an owner. */
export function checkNotAnothers(existing: Stored, wanted: KubeObject): void {
  const controller = controllerOf(existing);
  if (controller && !wanted.metadata.ownerReferences?.some(({ uid }) => uid === controller.uid)) {
    throw new NotOursError(existing, controller);
  }
}

/** A `map` for `changesTo`: the key of the object's controller, if that is of this kind. */
export function controllerKey(owner: {
  kind: string;
  namespaced: boolean;
}): (object: Stored) => string[] {
  return (object) => {
    const controller = controllerOf(object);
    if (controller?.kind !== owner.kind) return [];
    const namespace = owner.namespaced ? object.metadata.namespace : undefined;
    return [keyOf({ namespace, name: controller.name })];
  };
}
