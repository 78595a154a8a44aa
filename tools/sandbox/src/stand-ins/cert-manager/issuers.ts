import {
  CERT_MANAGER_GROUP,
  type Certificate,
  type CertManagerCondition,
  ClusterIssuer,
  Issuer,
} from '@keelson/api-cert-manager';
import { Secret } from '@keelson/api-core';
import { findCondition, isConditionTrue, patchStatus, type Stored, timestamp } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import { RETRY_MS } from './issuances.ts';

export type Finding = Pick<CertManagerCondition, 'type' | 'status' | 'reason' | 'message'>;

type AnyIssuer = Issuer | ClusterIssuer;

/** A self-signing issuer is ready, and so is a CA issuer whose Secret exists. No other is reached. */
export async function verifyIssuer(
  cluster: SandboxCluster,
  issuer: Stored<AnyIssuer>,
): Promise<number | undefined> {
  const { ca, selfSigned } = issuer.spec ?? {};
  const usable = selfSigned ?? (await caOf(cluster, issuer));
  const finding: Finding = usable
    ? { type: 'Ready', status: 'True', reason: 'IsReady' }
    : { type: 'Ready', status: 'False', reason: ca ? 'ErrGetKeyPair' : 'ErrInitIssuer' };
  const kind = issuer.kind === 'Issuer' ? Issuer : ClusterIssuer;
  await patchStatus<AnyIssuer>(cluster.client, kind, issuer, {
    conditions: [stamped(finding, issuer)],
  });
  return ca && !usable ? RETRY_MS : undefined;
}

/** What signs the Certificate, if its issuer is ready. Nothing answers for an external issuer. */
export async function signerOf(
  cluster: SandboxCluster,
  { metadata, spec }: Certificate,
): Promise<{ ca: Secret | undefined } | undefined> {
  const { name, kind, group } = spec.issuerRef;
  if (group && group !== CERT_MANAGER_GROUP) return undefined;
  const issuer = await (kind === 'ClusterIssuer'
    ? cluster.get(ClusterIssuer, { name })
    : cluster.get(Issuer, { namespace: metadata.namespace, name }));
  if (!issuer || !isConditionTrue(issuer.status?.conditions, 'Ready')) return undefined;
  const ca = await caOf(cluster, issuer);
  return (ca ?? issuer.spec?.selfSigned) && { ca };
}

export function stamped(
  finding: Finding,
  { metadata, status }: Certificate | AnyIssuer,
): CertManagerCondition {
  const previous = findCondition(status?.conditions, finding.type);
  const lastTransitionTime =
    previous?.status === finding.status ? previous.lastTransitionTime : timestamp();
  return { ...finding, observedGeneration: metadata.generation, lastTransitionTime };
}

async function caOf(
  cluster: SandboxCluster,
  { metadata, spec }: AnyIssuer,
): Promise<Secret | undefined> {
  const { namespace = 'cert-manager' } = metadata;
  return spec?.ca && cluster.get(Secret, { namespace, name: spec.ca.secretName });
}
