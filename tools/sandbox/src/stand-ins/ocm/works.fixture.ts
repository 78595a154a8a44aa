import { ManifestWork } from '@keelson/api-ocm';
import { smallCrd } from '../../crds.ts';

export const configMap = (name, value = 'v') => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace: 'default', name },
  data: { value },
});

export const deployment = (image) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { namespace: 'default', name: 'web', annotations: { 'example.com/version': image } },
  spec: {
    selector: { matchLabels: { app: 'web' } },
    template: {
      metadata: { labels: { app: 'web' } },
      spec: { containers: [{ name: 'a', image }] },
    },
  },
});

export const job = () => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { namespace: 'default', name: 'once' },
  spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a' }] } } },
});

export const crd = smallCrd({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  plural: 'widgets',
  namespaced: true,
});

export const WebhookConfiguration = {
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'ValidatingWebhookConfiguration',
  plural: 'validatingwebhookconfigurations',
  namespaced: false,
};

export const webhookConfiguration = {
  apiVersion: WebhookConfiguration.apiVersion,
  kind: WebhookConfiguration.kind,
  metadata: { name: 'left-behind' },
};

/** A managed cluster on the hub's own API server, and short ways to send it works. */
export async function managedCluster(hub, ocm, cluster, options = {}) {
  const agent = await ocm.join(cluster, hub, { shared: true, ...options });
  const ref = (name) => ({ namespace: cluster, name });
  const put = (name, manifests, spec = {}) =>
    hub.apply({
      apiVersion: ManifestWork.apiVersion,
      kind: 'ManifestWork',
      metadata: ref(name),
      spec: { workload: { manifests }, ...spec },
    });
  return {
    agent,
    ref,
    put,
    at: (name) => ({ namespace: agent.namespaceOf('default'), name }),
    async settle(name, manifests, spec = {}, status = 'True') {
      await put(name, manifests, spec);
      return hub.waitForCondition(ManifestWork, ref(name), { type: 'Applied', status });
    },
  };
}
