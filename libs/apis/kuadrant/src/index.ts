import { CERT_MANAGER_GROUP } from '@keelson/api-cert-manager';
import { GATEWAY_GROUP } from '@keelson/api-gateway';
import { conditionSchema, customResource, type PrinterColumn } from '@keelson/api-schema';
import type { ObjectOf } from '@keelson/kube';
import * as z from 'zod';

const DNS_SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;

const KEY_USAGES = [
  'signing',
  'digital signature',
  'content commitment',
  'key encipherment',
  'key agreement',
  'data encipherment',
  'cert sign',
  'crl sign',
  'encipher only',
  'decipher only',
  'any',
  'server auth',
  'client auth',
  'code signing',
  'email protection',
  's/mime',
  'ipsec end system',
  'ipsec tunnel',
  'ipsec user',
  'timestamping',
  'ocsp signing',
  'microsoft sgc',
  'netscape sgc',
] as const;

const targetRef = z
  .object({
    group: z.string().max(253).describe(`Must be ${GATEWAY_GROUP}.`),
    kind: z.string().min(1).max(63).describe('Must be Gateway.'),
    name: z.string().min(1).max(253).describe("A Gateway in the policy's own namespace."),
    sectionName: z
      .string()
      .min(1)
      .max(253)
      .regex(DNS_SUBDOMAIN)
      .optional()
      .describe('One listener of that Gateway. Without it the policy covers every listener.'),
  })
  .meta({
    description: 'The Gateway, or the one listener, that needs certificates.',
    'x-kubernetes-validations': [
      {
        rule: `self.group == '${GATEWAY_GROUP}'`,
        message: `Invalid targetRef.group. The only supported value is '${GATEWAY_GROUP}'`,
      },
      {
        rule: "self.kind == 'Gateway'",
        message: "Invalid targetRef.kind. The only supported value is 'Gateway'",
      },
    ],
  });

const issuerRef = z
  .object({
    name: z.string().describe("The issuer's name."),
    kind: z
      .string()
      .optional()
      .describe("Issuer (the default), ClusterIssuer, or an external issuer's kind."),
    group: z
      .string()
      .optional()
      .describe(`${CERT_MANAGER_GROUP} (the default), or an external issuer's API group.`),
  })
  .meta({
    description: 'Who signs the certificates.',
    'x-kubernetes-validations': [
      {
        rule:
          "!has(self.kind) || self.kind in ['Issuer', 'ClusterIssuer'] || " +
          `(has(self.group) && !(self.group in ['', '${CERT_MANAGER_GROUP}']))`,
        message:
          "Invalid issuerRef.kind. Use 'Issuer' or 'ClusterIssuer', or set issuerRef.group to the group of an external issuer",
      },
    ],
  });

const privateKey = z.object({
  algorithm: z.enum(['RSA', 'ECDSA', 'Ed25519']).optional().describe('The default is RSA.'),
  encoding: z.enum(['PKCS1', 'PKCS8']).optional().describe('The default is PKCS1.'),
  rotationPolicy: z
    .enum(['Never', 'Always'])
    .optional()
    .describe('Whether each issuance gets a new key.'),
  size: z
    .number()
    .meta({ type: 'integer' })
    .optional()
    .describe('In bits: 2048 to 8192 for RSA; 256, 384 or 521 for ECDSA. Ed25519 ignores it.'),
});

// cert-manager's limits are reported in status, not enforced here, so that every policy that
// Kuadrant's CRD admits stays valid under this one.
const spec = z.object({
  targetRef,
  issuerRef,
  commonName: z.string().optional().describe("The subject's common name, at most 64 bytes."),
  duration: z
    .string()
    .optional()
    .describe('The lifetime as a Go duration such as 2160h: at least 1h, and 90 days if absent.'),
  renewBefore: z
    .string()
    .optional()
    .describe('How long before expiry to renew: at least 5m, and less than the duration.'),
  usages: z
    .array(z.enum(KEY_USAGES))
    .optional()
    .describe('Key usages. The default is digital signature and key encipherment.'),
  revisionHistoryLimit: z
    .number()
    .meta({ type: 'integer', format: 'int32' })
    .optional()
    .describe('How many CertificateRequests cert-manager keeps, at least 1.'),
  privateKey: privateKey.optional().describe('How the private key is made and stored.'),
});

const status = z.object({
  conditions: z.array(conditionSchema).optional().describe('Accepted and Enforced.'),
  observedGeneration: z
    .number()
    .meta({ type: 'integer', format: 'int64' })
    .optional()
    .describe('The metadata.generation that the conditions were worked out from.'),
});

function wideColumn(name: string, jsonPath: string): PrinterColumn {
  return { name, type: 'string', jsonPath, priority: 2 };
}

export const TLSPolicy = customResource({
  group: 'kuadrant.io',
  version: 'v1',
  kind: 'TLSPolicy',
  plural: 'tlspolicies',
  labels: { 'gateway.networking.k8s.io/policy': 'direct' },
  printerColumns: [
    wideColumn('Accepted', '.status.conditions[?(@.type=="Accepted")].status'),
    wideColumn('Enforced', '.status.conditions[?(@.type=="Enforced")].status'),
    wideColumn('TargetRefKind', '.spec.targetRef.kind'),
    wideColumn('TargetRefName', '.spec.targetRef.name'),
    wideColumn('TargetSection', '.spec.targetRef.sectionName'),
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  ],
  schema: z
    .object({
      spec: spec.optional().describe('Which listeners get certificates, and of what sort.'),
      status: status.optional().describe('Whether the policy is accepted and enforced.'),
    })
    .describe("Has cert-manager issue a certificate for each of a Gateway's TLS listeners."),
});

export type TLSPolicy = ObjectOf<typeof TLSPolicy>;
export type TLSPolicySpec = z.input<typeof spec>;
