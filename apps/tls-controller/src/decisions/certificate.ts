import { Certificate, type CertificateSpec } from '@keelson/api-cert-manager';
import { shortHash, type Stored } from '@keelson/kube';
import { policyGroupOf, type Policy } from '../policy-groups.ts';
import { isSameSpec } from './certificate-spec.ts';
import { isOwnedBy, OWNER_ANNOTATION, ownerOf, ownershipBy } from './ownership.ts';

type StringMap = Readonly<Record<string, string>>;

/** All that we set on a Certificate, but for its owner. */
export interface Content {
  readonly spec: CertificateSpec;
  readonly labels: StringMap;
  readonly annotations: StringMap;
}

// Without these lists, a key that is no longer wanted would look like one that someone else added.
const MANAGED_LABELS = 'keelson.dev/managed-labels';
const MANAGED_ANNOTATIONS = 'keelson.dev/managed-annotations';

/** Ties what we asked for to what admission made of it. Any later edit of either breaks the tie. */
const ADMITTED = 'keelson.dev/admitted';

export function contentFor(
  policy: Policy,
  spec: CertificateSpec,
  moreAnnotations: StringMap,
): Content {
  const template = policy.spec?.certificateTemplate;
  const labels = template?.labels ?? {};
  const annotations = { ...moreAnnotations, ...template?.annotations };
  return {
    spec,
    labels: { ...labels, ...policyGroupOf(policy).certificateLabels },
    annotations: {
      ...annotations,
      ...listOf(MANAGED_LABELS, labels),
      ...listOf(MANAGED_ANNOTATIONS, annotations),
    },
  };
}

/** What the Certificate should be. It is `existing` itself when there is nothing to write. */
export function certificateFor(
  policy: Stored<Policy>,
  ref: { readonly namespace: string; readonly name: string },
  content: Content,
  { existing, stamp }: { existing: Certificate | undefined; stamp: StringMap | undefined },
): Certificate {
  if (existing && isOwnedBy(existing, policy) && satisfies(existing, content)) return existing;

  const { labels, annotations, ownerReferences = [] } = existing?.metadata ?? {};
  const formerLabels = (existing && ownerOf(existing)?.group.certificateLabels) ?? {};
  const ownership = ownershipBy(policy, ref.namespace);
  const wantedAnnotations = {
    ...without(annotations, [
      ...listed(existing, MANAGED_ANNOTATIONS),
      ...[MANAGED_LABELS, MANAGED_ANNOTATIONS, ADMITTED, OWNER_ANNOTATION],
    ]),
    ...content.annotations,
    ...ownership.annotations,
    ...stamp,
  };
  return {
    ...existing,
    apiVersion: Certificate.apiVersion,
    kind: Certificate.kind,
    metadata: {
      ...existing?.metadata,
      ...ref,
      labels: {
        ...without(labels, [...listed(existing, MANAGED_LABELS), ...Object.keys(formerLabels)]),
        ...content.labels,
      },
      annotations: Object.keys(wantedAnnotations).length > 0 ? wantedAnnotations : undefined,
      ownerReferences: [
        ...ownership.references,
        ...ownerReferences.filter(({ controller }) => !controller),
      ],
    },
    spec: existing && isSameSpec(existing.spec, content.spec) ? existing.spec : content.spec,
  };
}

/**
 * If admission has changed a Certificate that we have just written, as by giving a field a default,
 * the annotation that says so. Without it the Certificate would look out of date for ever.
 */
export function admissionRecord(stored: Certificate, content: Content): StringMap | undefined {
  return satisfies(stored, content) ? undefined : { [ADMITTED]: digestOf(stored, content) };
}

/** Someone other than the controller has set this annotation. */
export function isSetByHand(certificate: Certificate | undefined, key: string): boolean {
  const isSet = certificate?.metadata.annotations?.[key] !== undefined;
  return isSet && !listed(certificate, MANAGED_ANNOTATIONS).includes(key);
}

function satisfies(certificate: Certificate, content: Content): boolean {
  const { labels = {}, annotations = {} } = certificate.metadata;
  const admitted = annotations[ADMITTED];
  if (admitted && admitted === digestOf(certificate, content)) return true;
  return (
    isSameSpec(certificate.spec, content.spec) &&
    Object.entries(content.labels).every(([key, value]) => labels[key] === value) &&
    [MANAGED_LABELS, MANAGED_ANNOTATIONS, ...Object.keys(content.annotations)].every(
      (key) => annotations[key] === content.annotations[key],
    )
  );
}

function digestOf({ metadata, spec }: Certificate, content: Content): string {
  const labels = Object.keys(content.labels).map((key) => metadata.labels?.[key]);
  const annotations = Object.keys(content.annotations).map((key) => metadata.annotations?.[key]);
  return shortHash(JSON.stringify([content, spec, labels, annotations]), 32);
}

function listOf(annotation: string, map: StringMap): StringMap {
  const keys = Object.keys(map).sort();
  return keys.length > 0 ? { [annotation]: keys.join() } : {};
}

function listed(certificate: Certificate | undefined, annotation: string): string[] {
  return certificate?.metadata.annotations?.[annotation]?.split(',') ?? [];
}

function without(map: StringMap | undefined, keys: readonly string[]): StringMap {
  return Object.fromEntries(Object.entries(map ?? {}).filter(([key]) => !keys.includes(key)));
}
