import type { Certificate, CertificateSpec } from '@keelson/api-cert-manager';
import type { Secret } from '@keelson/api-core';
import { durationMs } from '@keelson/api-schema';
import { CERTIFICATE_NAME, certificateIn, dnsNamesIn, issuerAnnotations } from './secret.ts';

export interface Need {
  readonly reason: string;
  readonly message: string;
}

/**
 * Why the Secret does not serve this Certificate, with cert-manager's reason for that; or undefined.
 * `requested` is the spec of the Certificate's last issuance, which cert-manager keeps in a
 * CertificateRequest. Without one, only the names in the Secret are compared.
 */
export function needForIssuance(
  certificate: Certificate,
  secret: Secret | undefined,
  requested: CertificateSpec | undefined,
): Need | undefined {
  const { metadata, spec } = certificate;
  if (!secret) {
    return { reason: 'DoesNotExist', message: 'Issuing certificate as Secret does not exist' };
  }
  const issued = certificateIn(secret);
  if (!issued) return { reason: 'InvalidKeyPair', message: 'The Secret holds no certificate' };
  const annotations = secret.metadata.annotations ?? {};
  if (
    Object.entries(issuerAnnotations(certificate)).some(
      ([key, value]) => annotations[key] !== value,
    )
  ) {
    return { reason: 'IncorrectIssuer', message: 'The Secret was issued by another issuer' };
  }
  const issuedFor = annotations[CERTIFICATE_NAME] ?? metadata.name;
  if (issuedFor !== metadata.name) {
    return { reason: 'IncorrectCertificate', message: `Secret was issued for "${issuedFor}"` };
  }
  if (!requested) {
    return dnsNamesIn(issued).sort().join() === (spec.dnsNames ?? []).toSorted().join()
      ? undefined
      : { reason: 'SecretMismatch', message: 'The Secret has other names than the spec' };
  }
  if (keyOf(requested) !== keyOf(spec)) {
    return { reason: 'SecretMismatch', message: 'The private key does not match the spec' };
  }
  // Durations are compared only when both sides have one.
  const [had, wants] = [requested, spec].map(({ duration = '' }) => durationMs(duration));
  if (subjectOf(requested) !== subjectOf(spec) || (had && wants && had !== wants)) {
    return { reason: 'RequestChanged', message: 'The issued certificate does not match the spec' };
  }
  return undefined;
}

/** Unless it may rotate keys, cert-manager issues nothing for a key of another sort. */
export function isKeyPinned(
  spec: CertificateSpec,
  requested: CertificateSpec | undefined,
): boolean {
  const differs = requested !== undefined && keyOf(requested) !== keyOf(spec);
  return differs && spec.privateKey?.rotationPolicy !== 'Always';
}

/** When the Secret's certificate expires, and when it is to be renewed. */
export function lifeOf(
  { spec }: Certificate,
  secret: Secret | undefined,
): { expiryMs: number; renewalMs: number } | undefined {
  const issued = certificateIn(secret);
  if (!issued) return undefined;
  const expiryMs = issued.notAfter.getTime();
  const lifetimeMs = expiryMs - issued.notBefore.getTime();
  const asked = durationMs(spec.renewBefore ?? '') ?? Infinity;
  return { expiryMs, renewalMs: expiryMs - (asked < lifetimeMs ? asked : lifetimeMs / 3) };
}

function keyOf({ privateKey: { algorithm = 'RSA', size } = {} }: CertificateSpec): string {
  return `${algorithm} ${algorithm === 'Ed25519' ? 0 : (size ?? (algorithm === 'RSA' ? 2048 : 256))}`;
}

function subjectOf({ commonName, dnsNames, usages }: CertificateSpec): string {
  return JSON.stringify([commonName, dnsNames?.toSorted(), usages?.toSorted()]);
}

/** Of the Certificates that name one Secret, only the one it was issued for, else the oldest, may write it. */
export function writerOf(
  rivals: readonly Certificate[],
  secret: Secret | undefined,
): string | undefined {
  const issuedFor = secret?.metadata.annotations?.[CERTIFICATE_NAME];
  const age = ({ metadata }: Certificate): string =>
    `${metadata.creationTimestamp ?? ''} ${metadata.name}`;
  const writer =
    rivals.find(({ metadata }) => metadata.name === issuedFor) ??
    rivals.toSorted((a, b) => (age(a) < age(b) ? -1 : 1))[0];
  return writer?.metadata.name;
}
