import { isDeepStrictEqual } from 'node:util';
import type { CertificateSpec } from '@keelson/api-cert-manager';
import type { TLSPolicySpec } from '@keelson/api-kuadrant';
import { canonicalDuration } from '@keelson/api-schema';
import { withIssuerDefaults } from './issuer-ref.ts';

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
      secretTemplate: policy.secretTemplate,
    }),
  };
}

/** Whether two specs differ only in spelling or order. Unknown fields count as they are. */
export function isSameSpec(a: CertificateSpec, b: CertificateSpec): boolean {
  return isDeepStrictEqual(meaningOf(a), meaningOf(b));
}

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
    secretTemplate: { labels: {}, annotations: {}, ...spec.secretTemplate },
  };
}

/** Go's `omitempty`. */
function withoutBlanks<T extends object>(fields: T): Partial<T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) as Partial<T>;
}
