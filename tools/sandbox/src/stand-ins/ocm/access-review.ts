import type { SandboxCluster } from '@keelson/testing';

export interface AccessQuestion {
  user: string;
  groups?: string[];
  resourceAttributes: Partial<Record<'verb' | 'group' | 'resource' | 'namespace' | 'name', string>>;
}

/** Asks the cluster's real authorizer. */
export async function isAllowed(cluster: SandboxCluster, spec: AccessQuestion): Promise<boolean> {
  const { status } = await cluster.plane.api.post<{ status: { allowed: boolean } }>(
    '/apis/authorization.k8s.io/v1/subjectaccessreviews',
    { spec },
  );
  return status.allowed;
}

export const userOf = (account: { namespace: string; name: string }): string =>
  `system:serviceaccount:${account.namespace}:${account.name}`;
