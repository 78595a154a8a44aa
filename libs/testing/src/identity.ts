import { readFileSync } from 'node:fs';
import { type AuditedRequest, type FaultProxy, isWrite } from '@keelson/servers';
import type { SandboxCluster } from './cluster.ts';

export interface IdentityOptions {
  readonly namespace: string;
  readonly serviceAccount: string;
  /** Go through a fault proxy: a new one, or the one given. */
  readonly proxy?: boolean | FaultProxy | undefined;
}

/** A ServiceAccount's way into a cluster, and the record of what it did there. */
export interface Identity {
  /** The text of a kubeconfig. */
  readonly kubeconfig: string;
  readonly kubeconfigFile: string;
  readonly proxy: FaultProxy | undefined;
  /** From the API server's audit log, refusals included, oldest first. */
  requests(): Promise<AuditedRequest[]>;
  /** The requests that write, without Leases and Events. */
  writes(): Promise<AuditedRequest[]>;
}

let identities = 0;

export async function connectAs(
  { plane, servers }: SandboxCluster,
  { namespace, serviceAccount, proxy: wanted = false }: IdentityOptions,
): Promise<Identity> {
  const proxy = wanted === true ? await servers.faultProxy(plane) : wanted || undefined;
  const token = await plane.serviceAccountToken(namespace, serviceAccount);
  const fileName = `${serviceAccount}-${++identities}.kubeconfig`;
  const kubeconfigFile = plane.writeKubeconfig(fileName, { token, namespace, server: proxy?.url });
  const requests = (): Promise<AuditedRequest[]> => plane.requestsBy(namespace, serviceAccount);
  return {
    kubeconfig: readFileSync(kubeconfigFile, 'utf8'),
    kubeconfigFile,
    proxy,
    requests,
    writes: async () =>
      (await requests()).filter(
        (request) => isWrite(request) && !['leases', 'events'].includes(request.resource),
      ),
  };
}
