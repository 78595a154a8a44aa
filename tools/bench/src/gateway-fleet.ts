import { Certificate, Issuer } from '@keelson/api-cert-manager';
import { Gateway } from '@keelson/api-gateway';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { findCondition, type Stored, timestamp } from '@keelson/kube';
import { gatewayFor, ISSUER_FILE, policyFor } from '@keelson/replays';
import { certManagerCrds, gatewayApiCrds } from '@keelson/sandbox/stand-ins/cert-manager';
import { pathOf, type SandboxCluster, type Service } from '@keelson/testing';
import { built, numbered } from './benchmark.ts';
import { Observer, timeUntil } from './observer.ts';
import pMap from 'p-map';

const gatewayCluster = { crds: [certManagerCrds, gatewayApiCrds] };
export const gatewayClusters = { small: gatewayCluster, large: gatewayCluster };

export const NAMESPACE = 'gateways';
export const AFFECTED = 'kuadrant.io/TLSPolicyAffected';

/** Gateways with one listener and one policy each. Nothing issues their Certificates. */
export interface GatewayFleet {
  readonly cluster: SandboxCluster;
  readonly service: Service;
  readonly policies: readonly Stored<TLSPolicy>[];
  readonly certificates: Observer<Certificate>;
  /** Milliseconds until every Gateway has its Certificate and its condition, and every policy its status. */
  timeSync(sync: () => Promise<unknown>): Promise<number>;
}

export async function setUpGateways(cluster: SandboxCluster, count: number): Promise<GatewayFleet> {
  const { api } = cluster.plane;
  const service = await cluster.install({ ...built('tls-controller'), start: false });
  await cluster.ensureNamespace(NAMESPACE);
  const ready = {
    type: 'Ready',
    status: 'True',
    reason: 'IsReady',
    lastTransitionTime: timestamp(),
  };
  for (const { metadata } of await cluster.applyFile(ISSUER_FILE, { namespace: NAMESPACE })) {
    await cluster.patchStatus(Issuer, metadata, { conditions: [ready] });
  }
  const policies = await pMap(
    numbered('gateway', count),
    async (name) => {
      const gateway = gatewayFor(NAMESPACE, name, ['web']);
      await api.post(pathOf(Gateway, NAMESPACE), gateway);
      return api.post<Stored<TLSPolicy>>(pathOf(TLSPolicy, NAMESPACE), policyFor(gateway));
    },
    { concurrency: 16 },
  );
  const certificates = await Observer.start(cluster, Certificate);
  const gateways = await Observer.start(cluster, Gateway);
  const statuses = await Observer.start(cluster, TLSPolicy);

  const timeSync = (sync: () => Promise<unknown>): Promise<number> => {
    const moments = [
      certificates.when('each Certificate exists', (_, type) => type === 'ADDED', count),
      gateways.when(
        'each Gateway is marked',
        (g) => findCondition(g.status?.conditions, AFFECTED),
        count,
      ),
      statuses.when(
        'each policy is judged',
        (p) => findCondition(p.status?.conditions, 'Enforced'),
        count,
      ),
    ];
    return timeUntil(moments, sync);
  };
  return { cluster, service, policies, certificates, timeSync };
}
