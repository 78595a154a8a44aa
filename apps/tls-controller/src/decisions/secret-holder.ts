import type { TLSPolicySpec } from '@keelson/api-kuadrant';
import { findCondition } from '@keelson/kube';
import {
  bySeniority,
  type CertificateNode,
  type ListenerNode,
  type PolicyNode,
} from '../graph/nodes.ts';
import type { Remit } from './facts.ts';
import { covers, fewestNames } from './hostnames.ts';
import type { SecretRef } from './listener-secrets.ts';
import { isOurs, isOwnedBy } from './ownership.ts';

/** One listener's wish to have one Secret filled. */
export interface Claim {
  readonly secret: SecretRef;
  readonly listener: ListenerNode;
  /** The listener's own, or else those of its routes, which may be none. */
  readonly hostnames: readonly string[];
  readonly policy: PolicyNode;
  /** Absent when the policy cannot issue here: the claim then keeps what exists, and asks for nothing. */
  readonly spec: TLSPolicySpec | undefined;
}

/** Who gets to fill a Secret, and with which Certificate. */
export interface Holding {
  /** The holder's first claim. */
  readonly holder: Claim;
  readonly claims: readonly Claim[];
  readonly hostnames: string[];
  /** Our Certificates for the Secret. The first is the one to keep. */
  readonly ours: readonly CertificateNode[];
  readonly strangers: readonly CertificateNode[];
}

/** Takes all the claims on one Secret, in listener order, and all the Certificates that write it. */
export function settleSecret(
  remit: Remit,
  claims: readonly [Claim, ...Claim[]],
  certificates: readonly CertificateNode[],
): Holding {
  const ours = certificates.filter(({ object }) => isOurs(remit, object)).sort(byGripOnSecret);
  const strangers = certificates.filter(({ object }) => !isOurs(remit, object));
  const kept = ours[0]?.object;
  const issuedFor = kept?.spec.dnsNames ?? [];

  const bySeniorPolicy = claims.toSorted((a, b) => bySeniority(a.policy, b.policy));
  const { policy } =
    bySeniorPolicy.find((claim) => kept && isOwnedBy(kept, claim.policy.object)) ??
    // A listener that passes to another policy takes its Secret along.
    bySeniorPolicy.find(({ hostnames }) => hostnames.some((name) => issuedFor.includes(name))) ??
    bySeniorPolicy.find(({ spec, hostnames }) => spec && hostnames.length > 0) ??
    claims[0];

  const isHolder = (claim: Claim): boolean => claim.policy.id === policy.id;
  // Another policy's listener gains no name, but to drop one that it has would break its TLS.
  const served = claims.flatMap((claim) =>
    claim.hostnames.filter((name) => isHolder(claim) || covers(issuedFor, name)),
  );
  const holder = claims.find(isHolder) ?? claims[0];
  return { holder, claims, hostnames: fewestNames(served), ours, strangers };
}

/**
 * Keeping any but the Certificate that the Secret was issued for would cause a re-issue. That one
 * is unready while it is re-issued for more hostnames, but it is never `IncorrectCertificate`.
 */
function byGripOnSecret(a: CertificateNode, b: CertificateNode): number {
  const grip = ({ object }: CertificateNode): number => {
    const ready = findCondition(object.status?.conditions, 'Ready');
    if (ready?.status === 'True') return 2;
    return ready && ready.reason !== 'IncorrectCertificate' ? 1 : 0;
  };
  return grip(b) - grip(a) || bySeniority(a, b);
}
