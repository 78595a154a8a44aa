import { once } from 'node:events';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { certificate } from './objects.fixture.ts';

/** Has a real mutating webhook set a field in the spec of each Certificate of one namespace. */
export async function mutateCertificates(cluster, namespace, field, value) {
  const { authority } = cluster.servers;
  const patch = btoa(JSON.stringify([{ op: 'add', path: `/spec/${field}`, value }]));
  const server = createServer(
    await authority.serverCertificate(['127.0.0.1']),
    async (call, answer) => {
      const { apiVersion, kind, request } = await json(call);
      const response = { uid: request.uid, allowed: true, patchType: 'JSONPatch', patch };
      answer.setHeader('content-type', 'application/json');
      answer.end(JSON.stringify({ apiVersion, kind, response }));
    },
  );
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cluster.onStop(() => server.close().closeAllConnections());

  await cluster.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: namespace },
    webhooks: [
      {
        name: 'defaults.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
        clientConfig: {
          url: `https://127.0.0.1:${server.address().port}`,
          caBundle: btoa(authority.cert),
        },
        rules: [
          {
            apiGroups: ['cert-manager.io'],
            apiVersions: ['v1'],
            resources: ['certificates'],
            operations: ['CREATE', 'UPDATE'],
          },
        ],
      },
    ],
  });
  const path = `/apis/cert-manager.io/v1/namespaces/${namespace}/certificates?dryRun=All`;
  await cluster.until('the webhook is called', async () => {
    const { spec } = await cluster.plane.api.post(path, certificate('probe', 'probe'));
    return spec[field] === value;
  });
}
