import { freePort } from '@keelson/servers';
import type { SandboxCluster } from '../../../cluster.ts';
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
  const flags = await controllerFlags(namespace);
  await RealProgram.run(hub, {
    file: 'ocm/placement',
    namespace,
    serviceAccount: 'placement-controller-sa',
    args: (kubeconfig) => ['controller', `--kubeconfig=${kubeconfig}`, ...flags],
  });
  await untilRefused(hub, EMPTY_WORK);
}

/** For one replica of an OCM controller that runs outside a pod. */
export async function controllerFlags(ownNamespace: string): Promise<string[]> {
  return [
    `--namespace=${ownNamespace}`,
    `--listen=127.0.0.1:${await freePort()}`,
    '--disable-leader-election',
  ];
}
