import { createPrivateKey, KeyObject, webcrypto } from 'node:crypto';
import { CERT_MANAGER_GROUP, type Certificate } from '@keelson/api-cert-manager';
import type { Secret } from '@keelson/api-core';
import { durationMs } from '@keelson/api-schema';
import * as x509 from '@peculiar/x509';

export const CERTIFICATE_NAME = 'cert-manager.io/certificate-name';
export const MANAGED_SECRET_LABEL = 'controller.cert-manager.io/fao';

const ECDSA = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const RSA = { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' };
const DEFAULT_DURATION_MS = 90 * 24 * 3_600_000;

interface SigningOptions {
  /** A CA issuer's Secret. Without it the certificate signs itself. */
  readonly ca?: Secret | undefined;
  /** Default: the Certificate's duration. */
  readonly lifetimeMs?: number;
}

/** The Secret that cert-manager would write. Its key is P-256, whatever the spec asks for. */
export async function secretFor(
  certificate: Certificate,
  { ca, lifetimeMs }: SigningOptions = {},
): Promise<Secret> {
  const { metadata, spec } = certificate;
  const keys = await webcrypto.subtle.generateKey(ECDSA, true, ['sign', 'verify']);
  const subject = spec.commonName ? [{ CN: [spec.commonName] }] : [];
  const names = (spec.dnsNames ?? []).map((value) => ({ type: x509.DNS, value }) as const);
  const notBefore = Math.floor(Date.now() / 1000) * 1000;
  const signed = await x509.X509CertificateGenerator.create({
    subject,
    publicKey: keys.publicKey,
    ...(ca
      ? await signerIn(ca)
      : { issuer: subject, signingKey: keys.privateKey, signingAlgorithm: ECDSA }),
    notBefore: new Date(notBefore),
    notAfter: new Date(
      notBefore + (lifetimeMs ?? durationMs(spec.duration ?? '') ?? DEFAULT_DURATION_MS),
    ),
    extensions: [
      new x509.BasicConstraintsExtension('isCA' in spec && spec.isCA === true, undefined, true),
      ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
    ],
  });
  const crt = Buffer.from(signed.toString('pem')).toString('base64');
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: {
      namespace: metadata.namespace,
      name: spec.secretName,
      labels: { [MANAGED_SECRET_LABEL]: 'true' },
      annotations: { [CERTIFICATE_NAME]: metadata.name, ...issuerAnnotations(certificate) },
    },
    type: 'kubernetes.io/tls',
    data: {
      'tls.crt': crt,
      'tls.key': Buffer.from(key).toString('base64'),
      'ca.crt': ca?.data?.['tls.crt'] ?? crt,
    },
  };
}

export function issuerAnnotations({ spec: { issuerRef } }: Certificate): Record<string, string> {
  return {
    'cert-manager.io/issuer-name': issuerRef.name,
    'cert-manager.io/issuer-kind': issuerRef.kind || 'Issuer',
    'cert-manager.io/issuer-group': issuerRef.group || CERT_MANAGER_GROUP,
  };
}

export function certificateIn(secret: Secret | undefined): x509.X509Certificate | undefined {
  try {
    return new x509.X509Certificate(textOf(secret, 'tls.crt'));
  } catch {
    return undefined;
  }
}

export function dnsNamesIn(certificate: x509.X509Certificate): string[] {
  const names = certificate.getExtension(x509.SubjectAlternativeNameExtension)?.names.items ?? [];
  return names.map(({ value }) => value);
}

async function signerIn(ca: Secret): Promise<{
  issuer: x509.Name | undefined;
  signingKey: webcrypto.CryptoKey;
  signingAlgorithm: typeof RSA;
}> {
  const key = createPrivateKey(textOf(ca, 'tls.key'));
  const signingAlgorithm = key.asymmetricKeyType === 'rsa' ? RSA : ECDSA;
  const der = key.export({ type: 'pkcs8', format: 'der' });
  const signingKey = await webcrypto.subtle.importKey('pkcs8', der, signingAlgorithm, false, [
    'sign',
  ]);
  return { issuer: certificateIn(ca)?.subjectName, signingKey, signingAlgorithm };
}

function textOf(secret: Secret | undefined, key: string): string {
  return Buffer.from(secret?.data?.[key] ?? '', 'base64').toString();
}
