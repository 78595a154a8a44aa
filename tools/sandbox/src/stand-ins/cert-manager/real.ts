import { join } from 'node:path';
import { Certificate, type CertManagerCondition, Issuer } from '@keelson/api-cert-manager';
import {
  controllerOf,
  findCondition,
  type Kind,
  type NamespacedObject,
  patchStatus,
  type Stored,
  timestamp,
} from '@keelson/kube';
import { freePort } from '@keelson/servers';
import type { SandboxCluster } from '@keelson/testing';
import { installManifests, RealProgram, routeWebhooks } from '../../real/index.ts';
import { FAILURE, type Issuances, RETRY_MS } from './issuances.ts';

interface CertificateRequest extends NamespacedObject {
  status?: { conditions?: CertManagerCondition[]; failureTime?: string };
}

const CertificateRequest: Kind<CertificateRequest> = {
  apiVersion: Certificate.apiVersion,
  kind: 'CertificateRequest',
  plural: 'certificaterequests',
  namespaced: true,
};

const namespace = 'cert-manager';

/** Runs cert-manager's controller and webhook, each under the RBAC that its release gives it. */
export async function startReal(cluster: SandboxCluster, issuances: Issuances): Promise<void> {
  await installManifests(cluster, 'cert-manager/manifests/cert-manager.yaml');
  const { port, certDir } = await routeWebhooks(cluster, {
    namespace,
    name: 'cert-manager-webhook',
  });
  const healthPort = await freePort();
  await RealProgram.run(cluster, {
    file: 'cert-manager/webhook',
    namespace,
    serviceAccount: 'cert-manager-webhook',
    args: (kubeconfig) => [
      `--kubeconfig=${kubeconfig}`,
      `--secure-port=${port}`,
      `--healthz-port=${healthPort}`,
      `--tls-cert-file=${join(certDir, 'tls.crt')}`,
      `--tls-private-key-file=${join(certDir, 'tls.key')}`,
    ],
  });
  await RealProgram.run(cluster, {
    file: 'cert-manager/controller',
    namespace,
    serviceAccount: 'cert-manager',
    args: (kubeconfig) => [
      `--kubeconfig=${kubeconfig}`,
      `--cluster-resource-namespace=${namespace}`,
      '--leader-elect=false',
      '--kube-api-qps=200',
      '--kube-api-burst=200',
      '--metrics-listen-address=127.0.0.1:0',
      '--internal-healthz-listen-address=127.0.0.1:0',
      '--controllers=*,-certificaterequests-approver',
    ],
  });
  await cluster.react('approver', CertificateRequest, (each) => review(cluster, issuances, each));

  const { apiVersion, kind } = Issuer;
  const metadata = { namespace, name: 'startup-check' };
  const check: Issuer = { apiVersion, kind, metadata, spec: { selfSigned: {} } };
  await cluster.until("cert-manager's webhook answers", () => cluster.apply(check));
  await cluster.waitForCondition(Issuer, metadata, { type: 'Ready' });
  await cluster.delete(Issuer, metadata);
}

/** Takes the place of cert-manager's own approver, so that a test can count, hold or fail requests. */
async function review(
  cluster: SandboxCluster,
  issuances: Issuances,
  request: Stored<CertificateRequest>,
): Promise<number | undefined> {
  const { metadata, status } = request;
  const conditions = status?.conditions ?? [];
  const name = controllerOf(request)?.name;
  if (!name || findCondition(conditions, 'Approved') || status?.failureTime) return undefined;
  const fate = issuances.fateIn(metadata.namespace);
  if (fate === 'held') return RETRY_MS;
  const ref = { namespace: metadata.namespace, name };
  if (!(await cluster.get(Certificate, ref))) return undefined;

  const now = timestamp();
  const condition: CertManagerCondition = fate
    ? { type: 'Ready', status: 'False', reason: 'Failed', message: FAILURE }
    : { type: 'Approved', status: 'True', reason: 'Sandbox' };
  const others = conditions.filter(({ type }) => type !== condition.type);
  await patchStatus(cluster.client, CertificateRequest, request, {
    conditions: [...others, { ...condition, lastTransitionTime: now }],
    failureTime: fate && now,
  });
  if (!fate) issuances.record(ref);
  return undefined;
}
