import { shortHash } from '@keelson/kube';
import type { ListenerNode } from '../graph/nodes.ts';

export const MAX_NAME_LENGTH = 253;

/** Kuadrant's name for a listener's Certificate. It may be too long, or another listener's too. */
export function plainName({ object, listener }: ListenerNode): string {
  return `${object.metadata.name}-${listener.name}`;
}

/** A name that always fits, and that differs for every Secret of a namespace. */
export function hashedName(listener: ListenerNode, secret: string): string {
  const suffix = `-${shortHash(secret, 10)}`;
  const stem = plainName(listener).slice(0, MAX_NAME_LENGTH - suffix.length);
  return stem.replace(/\.$/, '') + suffix;
}
