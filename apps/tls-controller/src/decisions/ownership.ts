import type { Certificate } from '@keelson/api-cert-manager';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { controllerOf, groupOf, type OwnerReference, type Stored } from '@keelson/kube';

/** The TLSPolicy that controls a Certificate. Without one it is someone else's, whatever its labels. */
export function owningPolicy(certificate: Certificate): OwnerReference | undefined {
  const owner = controllerOf(certificate);
  const isPolicy =
    owner?.kind === TLSPolicy.kind && groupOf(owner.apiVersion) === groupOf(TLSPolicy.apiVersion);
  return isPolicy ? owner : undefined;
}

export function isOwnedBy(certificate: Certificate, policy: Stored<TLSPolicy>): boolean {
  return owningPolicy(certificate)?.uid === policy.metadata.uid;
}
