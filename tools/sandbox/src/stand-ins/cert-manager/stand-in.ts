import {
  Certificate,
  type CertificateSpec,
  ClusterIssuer,
  Issuer,
} from '@keelson/api-cert-manager';
import { Secret } from '@keelson/api-core';
import { findCondition, jsonEqual, patchStatus, type Stored, timestamp } from '@keelson/kube';
import type { Loop, SandboxCluster } from '@keelson/testing';
import { isKeyPinned, lifeOf, type Need, needForIssuance, writerOf } from './issuance.ts';
import { FAILURE, type Issuances, RETRY_MS } from './issuances.ts';
import { type Finding, signerOf, stamped, verifyIssuer } from './issuers.ts';
import { MANAGED_SECRET_LABEL, secretFor } from './secret.ts';
import { installValidation } from './validation.ts';

const RENEWING: Need = { reason: 'Renewing', message: 'The time for renewal has come' };
const READY = { reason: 'Ready', message: 'Certificate is up to date and has not expired' };
const HOUR_MS = 3_600_000;

/**
 * A stand-in for cert-manager. It decides as cert-manager does when to issue and to renew, and which
 * of several Certificates may write a Secret. It signs for self-signing and CA issuers.
 */
export async function startStandIn(cluster: SandboxCluster, issuances: Issuances): Promise<void> {
  await installValidation(cluster);
  const issuer = new CertificateIssuer(cluster, issuances);
  const certificates: Loop<Stored<Certificate>> = await cluster.react(
    'cert-manager',
    Certificate,
    (certificate) =>
      issuer.reconcile(
        certificate,
        writersOf(certificate.metadata.namespace, certificate.spec.secretName),
      ),
  );
  const writersOf = (namespace: string, secretName: string): Certificate[] =>
    certificates
      .objects()
      .filter(
        ({ metadata, spec }) => metadata.namespace === namespace && spec.secretName === secretName,
      );
  const wakeWriters = ({ metadata: { namespace, name } }: Secret): void =>
    writersOf(namespace, name).forEach((each) => certificates.wake(each.metadata));

  const labelSelector = `${MANAGED_SECRET_LABEL}=true`;
  await cluster.react('cert-manager', Secret, () => undefined, {
    labelSelector,
    onDelete: wakeWriters,
  });
  await cluster.react('cert-manager', Issuer, (each) => verifyIssuer(cluster, each));
  await cluster.react('cert-manager', ClusterIssuer, (each) => verifyIssuer(cluster, each));
}

class CertificateIssuer {
  readonly #cluster: SandboxCluster;
  readonly #issuances: Issuances;
  /** By the Certificate's UID: the spec of its last issuance, and the template on its Secret. */
  readonly #requested = new Map<string, CertificateSpec>();
  readonly #templates = new Map<string, CertificateSpec['secretTemplate']>();

  constructor(cluster: SandboxCluster, issuances: Issuances) {
    this.#cluster = cluster;
    this.#issuances = issuances;
  }

  /** Gives the milliseconds until it must run again. */
  async reconcile(certificate: Stored<Certificate>, rivals: Certificate[]): Promise<number> {
    const { metadata, spec, status } = certificate;
    const secret = await this.#cluster.get(Secret, { ...metadata, name: spec.secretName });
    const mismatch = needForIssuance(certificate, secret, this.#requested.get(metadata.uid));
    const life = lifeOf(certificate, secret);
    const untilRenewalMs = (life?.renewalMs ?? 0) - Date.now();
    const need = mismatch ?? (untilRenewalMs > 0 ? undefined : RENEWING);
    const issuing = findCondition(status?.conditions, 'Issuing');
    // Like cert-manager 1.12, it does not look at Ready again when the certificate expires.
    const ready: Finding = {
      type: 'Ready',
      status: mismatch ? 'False' : 'True',
      ...(mismatch ?? READY),
    };
    const report = (findings: Finding[], more: Certificate['status'] = {}): Promise<unknown> =>
      patchStatus(this.#cluster.client, Certificate, certificate, {
        ...status,
        conditions: [ready, ...findings].map((finding) => stamped(finding, certificate)),
        notAfter: life && timestamp(new Date(life.expiryMs)),
        renewalTime: life && timestamp(new Date(life.renewalMs)),
        ...more,
      });

    if (!need) {
      await this.#applyTemplate(certificate);
      await report(
        [],
        issuing && { revision: (status?.revision ?? 0) + 1, lastFailureTime: undefined },
      );
      return Math.min(untilRenewalMs, HOUR_MS);
    }
    if (writerOf(rivals, secret) !== metadata.name) return report([]).then(() => RETRY_MS);
    // After a failure cert-manager waits an hour, unless the spec changes.
    if (issuing?.status === 'False' && issuing.observedGeneration === metadata.generation)
      return HOUR_MS;

    const fate = this.#issuances.fateIn(metadata.namespace);
    if (fate === 'failed') {
      const message = `The certificate request has failed to complete and will be retried: ${FAILURE}`;
      await report([{ type: 'Issuing', status: 'False', reason: 'Failed', message }], {
        lastFailureTime: timestamp(),
      });
      return HOUR_MS;
    }
    await report([{ type: 'Issuing', status: 'True', ...need }]);
    const isStuck = fate ?? (secret && isKeyPinned(spec, this.#requested.get(metadata.uid)));
    const signer = isStuck ? undefined : await signerOf(this.#cluster, certificate);
    if (!signer) return RETRY_MS;
    await this.#cluster.apply(await secretFor(certificate, signer));
    this.#requested.set(metadata.uid, spec);
    this.#issuances.record(metadata);
    return 0;
  }

  async #applyTemplate({ metadata, spec }: Stored<Certificate>): Promise<void> {
    const former = this.#templates.get(metadata.uid) ?? {};
    const { secretTemplate = {} } = spec;
    if (jsonEqual(former, secretTemplate)) return;
    const change = (field: 'labels' | 'annotations'): object => ({
      ...Object.fromEntries(Object.keys(former[field] ?? {}).map((key) => [key, null])),
      ...secretTemplate[field],
    });
    const patch = { metadata: { labels: change('labels'), annotations: change('annotations') } };
    await this.#cluster.patch(Secret, { ...metadata, name: spec.secretName }, patch);
    this.#templates.set(metadata.uid, secretTemplate);
  }
}
