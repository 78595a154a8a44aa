import type { ObjectReference } from '@keelson/api-gateway';
import { keyOf } from '@keelson/kube';
import type { ListenerNode } from '../graph/nodes.ts';

export interface SecretRef {
  readonly namespace: string;
  readonly name: string;
}

/** Empty unless the listener terminates TLS. */
export function certificateRefsOf({ listener }: ListenerNode): readonly ObjectReference[] {
  const { mode = 'Terminate', certificateRefs = [] } = listener.tls ?? {};
  return mode === 'Terminate' ? certificateRefs : [];
}

export function needsCertificate(node: ListenerNode): boolean {
  return certificateRefsOf(node).length > 0;
}

/** It needs a certificate, and only its routes can say for which names. */
export function lacksHostname(node: ListenerNode): boolean {
  return !node.listener.hostname && needsCertificate(node);
}

export function isSecretRef({ group = '', kind = '' }: Partial<ObjectReference>): boolean {
  return ['', 'core'].includes(group) && ['', 'Secret'].includes(kind);
}

/** The Secrets that a listener names, without repeats, in the order of their references. */
export function secretsOf(node: ListenerNode): SecretRef[] {
  const secrets = certificateRefsOf(node)
    .filter(isSecretRef)
    .map(({ namespace, name }) => ({
      namespace: namespace || node.object.metadata.namespace,
      name,
    }));
  return [...new Map(secrets.map((secret) => [keyOf(secret), secret])).values()];
}

export function foreignSecretsOf(node: ListenerNode): SecretRef[] {
  return secretsOf(node).filter(({ namespace }) => namespace !== node.object.metadata.namespace);
}
