import {
  Certificate,
  CERT_MANAGER_GROUP,
  ClusterIssuer,
  Issuer,
  type CertManagerCondition,
} from '@keelson/api-cert-manager';
import { Secret } from '@keelson/api-core';
import {
  findCondition,
  isConditionTrue,
  timestamp,
  updateStatus,
  type ObjectRef,
  type Stored,
} from '@keelson/kube';
import type { SandboxCluster } from '../../cluster.ts';
import { MANAGED_SECRET_LABEL, needForIssuance, secretFor, writerOf } from './issuance.ts';

export { certManagerCrds, gatewayApiCrds } from './crds.ts';

export interface CertManagerStandIn {
  /** The name of the Certificate for each issuance in a namespace so far, in order. */
  issuances(namespace: string): string[];
  /** Issues nothing in a namespace, as with a slow CA, until the returned function is called. */
  hold(namespace: string): () => void;
}

const RETRY_MS = 500;

type Verdict = Pick<CertManagerCondition, 'type' | 'status' | 'reason' | 'message'>;

/**
 * A stand-in for cert-manager. It signs nothing, but it decides as cert-manager does when to issue,
 * and which of several Certificates may write a Secret. Every issuer is ready but a CA issuer
 * whose Secret is missing, and an external issuer is taken to answer.
 */
export async function startCertManager(cluster: SandboxCluster): Promise<CertManagerStandIn> {
  const issued = new Map<string, string[]>();
  const held = new Set<string>();

  const report = async (
    certificate: Stored<Certificate>,
    verdicts: Verdict[],
    revision?: number,
  ): Promise<void> => {
    const conditions = verdicts.map((verdict) => stamped(verdict, certificate));
    await updateStatus(cluster.client, Certificate, certificate, (draft) => {
      draft.status = { conditions, revision: revision ?? draft.status?.revision };
    });
  };

  const canSign = async ({ metadata, spec }: Certificate): Promise<boolean> => {
    const { name, kind, group } = spec.issuerRef;
    if (group && group !== CERT_MANAGER_GROUP) return true;
    const issuer = await (kind === 'ClusterIssuer'
      ? cluster.get(ClusterIssuer, { name })
      : cluster.get(Issuer, { namespace: metadata.namespace, name }));
    return isConditionTrue(issuer?.status?.conditions, 'Ready');
  };

  const writersOf = ({ namespace, name }: ObjectRef): Certificate[] =>
    certificates
      .objects()
      .filter(({ metadata, spec }) => metadata.namespace === namespace && spec.secretName === name);

  const certificates = await cluster.react('cert-manager', Certificate, async (certificate) => {
    const { namespace, name } = certificate.metadata;
    const secret = await cluster.get(Secret, { namespace, name: certificate.spec.secretName });
    const need = needForIssuance(certificate, secret);
    if (!need) {
      const message = 'Certificate is up to date and has not expired';
      const wasIssuing = findCondition(certificate.status?.conditions, 'Issuing');
      const revision = wasIssuing && (certificate.status?.revision ?? 0) + 1;
      return report(
        certificate,
        [{ type: 'Ready', status: 'True', reason: 'Ready', message }],
        revision,
      );
    }

    const unready: Verdict = { type: 'Ready', status: 'False', ...need };
    const rivals = writersOf({ namespace, name: certificate.spec.secretName });
    if (writerOf(rivals, secret) !== name)
      return report(certificate, [unready]).then(() => RETRY_MS);

    await report(certificate, [unready, { type: 'Issuing', status: 'True', ...need }]);
    if (held.has(namespace) || !(await canSign(certificate))) return RETRY_MS;
    await cluster.apply(secretFor(certificate));
    issued.set(namespace, [...(issued.get(namespace) ?? []), name]);
    return 0;
  });

  await cluster.react('cert-manager', Secret, () => undefined, {
    labelSelector: `${MANAGED_SECRET_LABEL}=true`,
    onDelete: ({ metadata }) =>
      writersOf(metadata).forEach((each) => certificates.wake(each.metadata)),
  });
  await cluster.react('cert-manager', Issuer, (issuer) => verify(cluster, issuer));
  await cluster.react('cert-manager', ClusterIssuer, (issuer) => verify(cluster, issuer));

  return {
    issuances: (namespace) => issued.get(namespace) ?? [],
    hold(namespace) {
      held.add(namespace);
      return () => held.delete(namespace);
    },
  };
}

async function verify(
  cluster: SandboxCluster,
  issuer: Stored<Issuer | ClusterIssuer>,
): Promise<number | undefined> {
  const name = (issuer.spec?.ca as { secretName?: string } | undefined)?.secretName;
  const namespace = issuer.metadata.namespace ?? 'cert-manager';
  const usable = name === undefined || (await cluster.get(Secret, { namespace, name }));
  const verdict: Verdict = usable
    ? { type: 'Ready', status: 'True', reason: 'IsReady' }
    : {
        type: 'Ready',
        status: 'False',
        reason: 'ErrGetKeyPair',
        message: `The Secret ${name} was not found`,
      };
  const kind = issuer.kind === 'Issuer' ? Issuer : ClusterIssuer;
  await updateStatus<Issuer | ClusterIssuer>(cluster.client, kind, issuer, (draft) => {
    draft.status = { conditions: [stamped(verdict, issuer)] };
  });
  return usable ? undefined : RETRY_MS;
}

function stamped(
  verdict: Verdict,
  { metadata, status }: Certificate | Issuer | ClusterIssuer,
): CertManagerCondition {
  const previous = findCondition(status?.conditions, verdict.type);
  const lastTransitionTime =
    previous?.status === verdict.status ? previous.lastTransitionTime : timestamp();
  return { ...verdict, observedGeneration: metadata.generation, lastTransitionTime };
}
