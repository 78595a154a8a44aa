import { isDeepStrictEqual } from 'node:util';
import { Certificate, type CertificateSpec } from '@keelson/api-cert-manager';
import { TLSPolicy, type TLSPolicySpec } from '@keelson/api-kuadrant';
import { canonicalDuration } from '@keelson/api-schema';
import type { Stored } from '@keelson/kube';
import { withIssuerDefaults } from './issuer-ref.ts';
import { isOwnedBy } from './ownership.ts';

// Kuadrant's labels, so that either controller can take over from the other without a write.
const LABELS = {
  app: 'kuadrant',
  'app.kubernetes.io/component': 'kuadrant',
  'app.kubernetes.io/instance': 'kuadrant',
  'app.kubernetes.io/managed-by': 'kuadrant-operator',
  'app.kubernetes.io/name': 'kuadrant',
  'app.kubernetes.io/part-of': 'kuadrant',
};

const DEFAULT_USAGES = ['digital signature', 'key encipherment'];

export function certificateSpec(
  policy: TLSPolicySpec,
  secretName: string,
  dnsNames: string[],
): CertificateSpec {
  const usages = policy.usages ?? DEFAULT_USAGES;
  return {
    secretName,
    dnsNames,
    issuerRef: { ...withoutBlanks(policy.issuerRef), name: policy.issuerRef.name },
    ...withoutBlanks({
      commonName: policy.commonName,
      duration: canonicalDuration(policy.duration ?? ''),
      renewBefore: canonicalDuration(policy.renewBefore ?? ''),
      revisionHistoryLimit: policy.revisionHistoryLimit,
      usages: usages.length > 0 ? usages : undefined,
      privateKey: policy.privateKey && withoutBlanks(policy.privateKey),
    }),
  };
}

/** What the Certificate should be. It is `existing` itself when there is nothing to write. */
export function certificateFor(
  policy: Stored<TLSPolicy>,
  name: string,
  spec: CertificateSpec,
  existing?: Certificate,
): Certificate {
  const { labels = {}, ownerReferences = [] } = existing?.metadata ?? {};
  const sameSpec = existing && isDeepStrictEqual(meaningOf(existing.spec), meaningOf(spec));
  const labelled = Object.entries(LABELS).every(([key, value]) => labels[key] === value);
  if (sameSpec && labelled && isOwnedBy(existing, policy)) return existing;

  const owner = {
    apiVersion: TLSPolicy.apiVersion,
    kind: TLSPolicy.kind,
    name: policy.metadata.name,
    uid: policy.metadata.uid,
    controller: true,
    blockOwnerDeletion: true,
  };
  return {
    ...existing,
    apiVersion: Certificate.apiVersion,
    kind: Certificate.kind,
    metadata: {
      ...existing?.metadata,
      namespace: policy.metadata.namespace,
      name,
      labels: { ...labels, ...LABELS },
      ownerReferences: [owner, ...ownerReferences.filter(({ controller }) => !controller)],
    },
    spec: sameSpec ? existing.spec : spec,
  };
}

/** Equal for two specs that differ only in spelling or order. Unknown fields count as they are. */
function meaningOf(spec: CertificateSpec): unknown {
  const asSet = (list: readonly string[] = []): string[] => [...new Set(list)].sort();
  return {
    ...spec,
    dnsNames: asSet(spec.dnsNames),
    usages: asSet(spec.usages),
    issuerRef: withIssuerDefaults(spec.issuerRef),
    duration: canonicalDuration(spec.duration ?? ''),
    renewBefore: canonicalDuration(spec.renewBefore ?? ''),
    privateKey: withoutBlanks(spec.privateKey ?? {}),
  };
}

/** Go's `omitempty`. */
function withoutBlanks<T extends object>(fields: T): Partial<T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) as Partial<T>;
}
