import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { freePort } from '@keelson/servers';
import type { SandboxCluster } from '@keelson/testing';
import { installManifests } from '../../../real/manifests.ts';
import { RealProgram } from '../../../real/program.ts';
import { routeWebhooks } from '../../../real/webhooks.ts';
import { untilRefused } from '../../admission.ts';
import { EMPTY_WORK } from '../webhook.ts';

const namespace = 'open-cluster-management-hub';

/** OCM's own ManifestWork webhook and placement controller. */
export async function startRealHub(hub: SandboxCluster, manifestLimit: number): Promise<void> {
  await installManifests(hub, 'ocm/manifests/hub.yaml');
  const route = await routeWebhooks(hub, { namespace, name: 'cluster-manager-work-webhook' });
  await RealProgram.run(hub, {
    file: 'ocm/work',
    name: 'ocm-webhook',
    namespace,
    serviceAccount: 'work-webhook-sa',
    args: () => [
      'webhook-server',
      `--port=${route.port}`,
      `--certdir=${route.certDir}`,
      `--manifestLimit=${manifestLimit}`,
      '--health-probe-port=0',
      '--metrics-port=0',
    ],
  });
  const flags = await controllerFlags(hub, namespace);
  await RealProgram.run(hub, {
    file: 'ocm/placement',
    namespace,
    serviceAccount: 'placement-controller-sa',
    args: (kubeconfig) => ['controller', `--kubeconfig=${kubeconfig}`, ...flags],
  });
  await untilRefused(hub, EMPTY_WORK);
}

/** For one replica of an OCM controller that runs outside a pod. */
export async function controllerFlags(
  cluster: SandboxCluster,
  ownNamespace: string,
): Promise<string[]> {
  const port = await freePort();
  const file = (name: string, content: string): string => {
    const path = join(dirname(cluster.kubeconfig), `ocm-${port}-${name}`);
    writeFileSync(path, content, { mode: 0o600 });
    return path;
  };
  // It is all about the port for probes, which nobody calls. Left alone, the controller would make
  // two RSA keys for it, and fill its log with complaints that the API server has no front proxy.
  const { cert, key } = await cluster.servers.authority.serverCertificate(['127.0.0.1']);
  const config = {
    apiVersion: 'operator.openshift.io/v1alpha1',
    kind: 'GenericOperatorConfig',
    servingInfo: { certFile: file('tls.crt', cert), keyFile: file('tls.key', key) },
    authentication: { disabled: true },
  };
  return [
    `--config=${file('config.json', JSON.stringify(config))}`,
    `--listen=127.0.0.1:${port}`,
    `--namespace=${ownNamespace}`,
    '--disable-leader-election',
  ];
}
