import { RawApi } from '@keelson/servers';
import type { SandboxCluster, Service } from '@keelson/testing';

/** A floor's client. It has the service's own identity, and so pays for the same authorization. */
export async function serviceAccountApi(
  { plane }: SandboxCluster,
  { release }: Service,
  accept?: string,
): Promise<RawApi> {
  const token = await plane.serviceAccountToken(release.namespace, release.name);
  return new RawApi({ server: plane.url, ca: plane.ca, token, accept });
}
