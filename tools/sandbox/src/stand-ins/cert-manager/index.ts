import type { SandboxCluster } from '@keelson/testing';
import { isReal } from '../../real/index.ts';
import { type CertManager, Issuances } from './issuances.ts';
import { startReal } from './real.ts';
import { startStandIn } from './stand-in.ts';
export { certManagerCrds, gatewayApiCrds } from './crds.ts';
export type { CertManager } from './issuances.ts';
export { secretFor } from './secret.ts';

/** cert-manager's real controller and webhook if `KEELSON_REAL_DIR` has them, or else a stand-in. */
export async function startCertManager(cluster: SandboxCluster): Promise<CertManager> {
  const issuances = new Issuances();
  await (isReal('cert-manager') ? startReal : startStandIn)(cluster, issuances);
  return issuances;
}
