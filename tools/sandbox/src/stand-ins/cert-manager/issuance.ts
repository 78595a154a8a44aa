import type { Certificate } from '@keelson/api-cert-manager';
import type { Secret } from '@keelson/api-core';
import { durationMs } from '@keelson/api-schema';

const CERTIFICATE_NAME = 'cert-manager.io/certificate-name';

export const MANAGED_SECRET_LABEL = 'controller.cert-manager.io/fao';

/** What a real certificate would carry. The stand-in signs nothing: it stores this as `tls.crt`. */
interface Contents {
  issuer: string;
  key: string;
  subject: string;
  durationMs: number | undefined;
}

function contentsFor({ spec }: Certificate): Contents {
  const { name, kind, group } = spec.issuerRef;
  const { algorithm = 'RSA', size } = spec.privateKey ?? {};
  const bits = algorithm === 'Ed25519' ? 0 : (size ?? (algorithm === 'RSA' ? 2048 : 256));
  return {
    issuer: `${kind || 'Issuer'}.${group || 'cert-manager.io'}/${name}`,
    key: `${algorithm} ${bits}`,
    subject: JSON.stringify([spec.commonName, spec.dnsNames?.toSorted(), spec.usages?.toSorted()]),
    durationMs: durationMs(spec.duration ?? ''),
  };
}

function contentsOf(secret: Secret): Partial<Contents> {
  try {
    return JSON.parse(Buffer.from(secret.data?.['tls.crt'] ?? '', 'base64').toString()) as Contents;
  } catch {
    return {};
  }
}

export function secretFor(certificate: Certificate): Secret {
  const { metadata, spec } = certificate;
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: {
      namespace: metadata.namespace,
      name: spec.secretName,
      labels: { [MANAGED_SECRET_LABEL]: 'true' },
      annotations: {
        [CERTIFICATE_NAME]: metadata.name,
        'cert-manager.io/alt-names': (spec.dnsNames ?? []).join(),
      },
    },
    type: 'kubernetes.io/tls',
    data: {
      'tls.crt': Buffer.from(JSON.stringify(contentsFor(certificate))).toString('base64'),
      'tls.key': Buffer.from('a stand-in has no key').toString('base64'),
    },
  };
}

/** Why cert-manager would issue this Certificate now, with its reason for that; or undefined. */
export function needForIssuance(
  certificate: Certificate,
  secret: Secret | undefined,
): { reason: string; message: string } | undefined {
  if (!secret) {
    return { reason: 'DoesNotExist', message: 'Issuing certificate as Secret does not exist' };
  }
  const has = contentsOf(secret);
  const wants = contentsFor(certificate);
  const issuedFor = secret.metadata.annotations?.[CERTIFICATE_NAME] ?? certificate.metadata.name;
  if (has.issuer !== wants.issuer) {
    return { reason: 'IncorrectIssuer', message: 'The Secret was issued by another issuer' };
  }
  if (issuedFor !== certificate.metadata.name) {
    return { reason: 'IncorrectCertificate', message: `Secret was issued for "${issuedFor}"` };
  }
  if (has.key !== wants.key) {
    return { reason: 'SecretMismatch', message: 'The private key does not match the spec' };
  }
  // Durations are compared only when both sides have one.
  const otherDuration = has.durationMs && wants.durationMs && has.durationMs !== wants.durationMs;
  if (has.subject !== wants.subject || otherDuration) {
    return { reason: 'RequestChanged', message: 'The issued certificate does not match the spec' };
  }
  return undefined;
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
