/** A policy attaches to targetables. Everything else is an object. */
export type Role = 'targetable' | 'policy' | 'object';

export interface TopologyNode {
  /** Unique in the graph; see `locator`. */
  readonly id: string;
  readonly kind: string;
  readonly role: Role;
}

interface Address {
  readonly group: string;
  readonly kind: string;
  readonly namespace?: string | undefined;
  readonly name: string;
  /** A named part of the object, such as a Gateway's listener. */
  readonly section?: string | undefined;
}

/** A node's id, such as `gateway.gateway.networking.k8s.io:shop/web#https`. */
export function locator({ group, kind, namespace, name, section }: Address): string {
  const type = (group ? `${kind}.${group}` : kind).toLowerCase();
  return `${type}:${namespace ? `${namespace}/` : ''}${name}${section ? `#${section}` : ''}`;
}
