import { keyOf, type ObjectRef } from '@keelson/kube';
import type { ListenerNode, PolicyNode } from '../graph/nodes.ts';

/** How a policy's status names an object: with its namespace only if that is another one. */
export function nameFor(policy: PolicyNode, ref: ObjectRef): string {
  return ref.namespace === policy.object.metadata.namespace ? ref.name : keyOf(ref);
}

export function listenerName({ object, listener }: ListenerNode): string {
  const set = object.kind === 'ListenerSet' ? ` of ListenerSet ${keyOf(object)}` : '';
  return `listener ${listener.name}${set}`;
}
