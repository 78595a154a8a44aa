import type { Kind, KubeObject } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';

interface Claim extends KubeObject {
  spec: { storageClassName?: string };
  status?: { phase?: string };
}

interface Service extends KubeObject {
  spec: { type?: string; loadBalancerClass?: string };
  status?: { loadBalancer?: { ingress?: unknown[] } };
}

const core = { apiVersion: 'v1', namespaced: true };
const Claim: Kind<Claim> = {
  ...core,
  kind: 'PersistentVolumeClaim',
  plural: 'persistentvolumeclaims',
};
const Service: Kind<Service> = { ...core, kind: 'Service', plural: 'services' };

/**
 * A stand-in for a cloud's default storage class and load balancer. It writes a status and makes
 * nothing. A claim or a Service that names a class gets none.
 */
export async function startCloud(cluster: SandboxCluster): Promise<void> {
  await Promise.all([
    cluster.react('cloud', Claim, async ({ metadata, spec, status }) => {
      if (spec.storageClassName !== undefined || status?.phase === 'Bound') return;
      await cluster.patchStatus(Claim, metadata, { phase: 'Bound' });
    }),
    cluster.react('cloud', Service, async ({ metadata, spec, status }) => {
      if (spec.type !== 'LoadBalancer' || spec.loadBalancerClass) return;
      if (status?.loadBalancer?.ingress) return;
      const ingress = [{ hostname: 'load-balancer.invalid' }];
      await cluster.patchStatus(Service, metadata, { loadBalancer: { ingress } });
    }),
  ]);
}
