import type { Certificate } from '@keelson/api-cert-manager';
import { controllerOf, groupOf, type OwnerReference, type Stored } from '@keelson/kube';
import { POLICY_GROUPS, policyGroupOf, type Policy, type PolicyGroup } from '../policy-groups.ts';
import type { Remit } from './facts.ts';

/**
 * Holds `group/namespace/name` of a policy in another namespace. The garbage collector would take
 * an owner reference to that for dangling, and delete the Certificate.
 */
export const OWNER_ANNOTATION = 'keelson.dev/tls-policy';

export interface Owner {
  readonly group: PolicyGroup;
  readonly namespace: string;
  readonly name: string;
  /** Only an owner reference has one. */
  readonly uid?: string;
}

/** The TLSPolicy that controls a Certificate. Without one it is someone else's, whatever its labels. */
export function ownerOf(certificate: Certificate): Owner | undefined {
  const { metadata } = certificate;
  const controller = controllerOf(certificate);
  if (controller) {
    const { apiVersion, kind, name, uid } = controller;
    const group = kind === 'TLSPolicy' ? groupNamed(groupOf(apiVersion)) : undefined;
    return group && { group, namespace: metadata.namespace, name, uid };
  }
  const [groupName, namespace, name] = metadata.annotations?.[OWNER_ANNOTATION]?.split('/') ?? [];
  const group = groupNamed(groupName);
  return group && namespace && name ? { group, namespace, name } : undefined;
}

/** Its policy is one that this installation serves, or would serve if it still existed. */
export function isOurs({ groups, watches }: Remit, certificate: Certificate): boolean {
  const owner = ownerOf(certificate);
  return owner !== undefined && groups.includes(owner.group) && watches(owner.namespace);
}

export function isOwnedBy(certificate: Certificate, policy: Stored<Policy>): boolean {
  const owner = ownerOf(certificate);
  const { namespace, name, uid } = policy.metadata;
  if (owner?.uid) return owner.uid === uid;
  return (
    owner?.group === policyGroupOf(policy) && owner.namespace === namespace && owner.name === name
  );
}

/** What makes a policy the owner of a Certificate in this namespace. */
export function ownershipBy(
  policy: Stored<Policy>,
  namespace: string,
): { references: OwnerReference[]; annotations: Record<string, string> } {
  const { apiVersion, kind, metadata } = policy;
  const { name, uid } = metadata;
  if (namespace === metadata.namespace) {
    const reference = { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
    return { references: [reference], annotations: {} };
  }
  const owner = [groupOf(apiVersion), metadata.namespace, name].join('/');
  return { references: [], annotations: { [OWNER_ANNOTATION]: owner } };
}

function groupNamed(name: string | undefined): PolicyGroup | undefined {
  return POLICY_GROUPS.find((group) => group.name === name);
}
