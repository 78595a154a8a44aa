import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Manifest, ManifestWork } from '@keelson/apis/ocm';
import { jsonEqual } from '@keelson/kube';
import { messageOf } from '@keelson/servers';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { SandboxCluster } from '../../cluster.ts';
import { isAllowed, userOf } from './access-review.ts';

interface AdmissionRequest {
  uid: string;
  userInfo: { username: string; groups?: string[] };
  object: ManifestWork;
  oldObject?: ManifestWork | null;
}

const NO_MANIFESTS = 'Workload manifests should not be empty';

/** A stand-in for OCM's ManifestWork webhook. The API server really calls it, and fails closed. */
export async function startWebhook(hub: SandboxCluster, manifestLimit: number): Promise<void> {
  const { authority } = hub.servers;
  const server = createServer(await authority.serverCertificate(['127.0.0.1']), (call, answer) => {
    answer.setHeader('content-type', 'application/json');
    text(call)
      .then(async (body) => answer.end(JSON.stringify(await review(hub, body, manifestLimit))))
      .catch((error: unknown) => answer.writeHead(500).end(messageOf(error)));
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  hub.onStop(() => server.close().closeAllConnections());

  await hub.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: 'ocm-stand-in' },
    webhooks: [
      {
        name: 'manifestworkvalidators.admission.work.open-cluster-management.io',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        timeoutSeconds: 30,
        clientConfig: {
          url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
          caBundle: Buffer.from(authority.cert).toString('base64'),
        },
        rules: [
          {
            apiGroups: ['work.open-cluster-management.io'],
            apiVersions: ['*'],
            resources: ['manifestworks'],
            operations: ['CREATE', 'UPDATE'],
          },
        ],
      },
    ],
  });
  await hub.until('the webhook refuses an empty work', () => refusesAnEmptyWork(hub));
}

function refusesAnEmptyWork(hub: SandboxCluster): Promise<boolean> {
  const apiVersion = 'work.open-cluster-management.io/v1';
  const work = { apiVersion, kind: 'ManifestWork', metadata: { name: 'empty' }, spec: {} };
  const path = `/apis/${apiVersion}/namespaces/default/manifestworks?dryRun=All`;
  return hub.plane.api.post(path, work).then(
    () => false,
    (error: unknown) => messageOf(error).includes(NO_MANIFESTS),
  );
}

async function review(hub: SandboxCluster, body: string, limit: number): Promise<object> {
  const { request } = JSON.parse(body) as { request: AdmissionRequest };
  const manifests = request.object.spec.workload?.manifests ?? [];
  const message =
    sizeProblem(body, limit) ?? manifestProblem(manifests) ?? (await executorProblem(hub, request));
  const status = message && { code: 400, reason: 'BadRequest', message };
  return {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    response: { uid: request.uid, allowed: !message, status },
  };
}

/** Measures the very bytes that the API server sent, each as one protobuf field. */
function sizeProblem(body: string, limit: number): string | undefined {
  const tree = parseTree(body);
  const list =
    tree && findNodeAtLocation(tree, 'request.object.spec.workload.manifests'.split('.'));
  let size = 0;
  for (const { offset, length } of list?.children ?? []) {
    const bytes = Buffer.byteLength(body.slice(offset, offset + length));
    size += 1 + Math.ceil(bytes.toString(2).length / 7) + bytes;
  }
  if (size <= limit) return undefined;
  return `the size of manifests is ${size} bytes which exceeds the ${limit} limit`;
}

function manifestProblem(manifests: Manifest[]): string | undefined {
  if (manifests.length === 0) return NO_MANIFESTS;
  const seen = new Set<string>();
  for (const manifest of manifests) {
    const metadata = manifest.metadata as { name?: string; generateName?: string } | undefined;
    if (!metadata?.name) return 'name must be set in manifest';
    if (metadata.generateName) return 'generateName must not be set in manifest';
    const { namespace = '', name } = manifest.metadata;
    const identity = `${manifest.apiVersion} ${manifest.kind} ${namespace}/${name}`;
    if (seen.has(identity)) return `duplicate manifest for ${identity}`;
    seen.add(identity);
  }
  return undefined;
}

async function executorProblem(
  hub: SandboxCluster,
  { object, oldObject, userInfo }: AdmissionRequest,
): Promise<string | undefined> {
  const account = object.spec.executor?.subject.serviceAccount;
  if (!account || jsonEqual(object.spec.executor, oldObject?.spec.executor)) return undefined;
  const allowed = await isAllowed(hub, {
    user: userInfo.username,
    groups: userInfo.groups,
    resourceAttributes: {
      verb: 'execute-as',
      group: 'work.open-cluster-management.io',
      resource: 'manifestworks',
      namespace: object.metadata.namespace,
      name: userOf(account),
    },
  });
  return allowed ? undefined : `user ${userInfo.username} cannot execute-as ${userOf(account)}`;
}
