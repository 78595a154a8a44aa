import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { groupOf, type Kind, type KubeObject } from '@keelson/kube';
import { messageOf } from '@keelson/servers';
import type { SandboxCluster } from '@keelson/testing';

export interface AdmissionRequest<T> {
  readonly uid: string;
  readonly userInfo: { username: string; groups?: string[] };
  readonly object: T;
  readonly oldObject?: T | null;
}

export interface Webhook<T extends KubeObject> {
  /** The API server puts it in each refusal. */
  readonly name: string;
  readonly kind: Kind<T>;
  /** Says why a create or an update is refused, if it is. `body` is the review as it was sent. */
  objection(
    request: AdmissionRequest<T>,
    body: string,
  ): Promise<string | undefined> | string | undefined;
  /** An object that it refuses, by which to tell that the API server has begun to call it. */
  readonly refused: Pick<KubeObject, 'metadata'> & { spec?: object };
}

export type Probe<T extends KubeObject> = Pick<Webhook<T>, 'kind' | 'refused'>;

/** Serves a real validating webhook, which fails closed. Resolves once it is being called. */
export async function serveWebhook<T extends KubeObject>(
  cluster: SandboxCluster,
  webhook: Webhook<T>,
): Promise<void> {
  const { authority } = cluster.servers;
  const server = createServer(await authority.serverCertificate(['127.0.0.1']), (call, answer) => {
    answer.setHeader('content-type', 'application/json');
    text(call)
      .then(async (body) => answer.end(JSON.stringify(await review(webhook, body))))
      .catch((error: unknown) => answer.writeHead(500).end(messageOf(error)));
  });
  // To close an idle connection just as the API server reuses it would fail a write.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cluster.onStop(() => server.close().closeAllConnections());

  const { name, kind } = webhook;
  await cluster.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name },
    webhooks: [
      {
        name,
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        timeoutSeconds: 30,
        clientConfig: {
          url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
          caBundle: Buffer.from(authority.cert).toString('base64'),
        },
        rules: [
          {
            apiGroups: [groupOf(kind.apiVersion)],
            apiVersions: ['*'],
            resources: [kind.plural],
            operations: ['CREATE', 'UPDATE'],
          },
        ],
      },
    ],
  });
  await untilRefused(cluster, webhook);
}

/** Resolves once the API server calls a webhook, a stand-in or a real one, that refuses this. */
export async function untilRefused<T extends KubeObject>(
  cluster: SandboxCluster,
  probe: Probe<T>,
): Promise<void> {
  await cluster.until(`${cluster.name} calls the webhook for ${probe.kind.plural}`, () =>
    isCalled(cluster, probe),
  );
}

async function review<T extends KubeObject>(webhook: Webhook<T>, body: string): Promise<object> {
  const { request } = JSON.parse(body) as { request: AdmissionRequest<T> };
  const message = await webhook.objection(request, body);
  const status = message && { code: 400, reason: 'BadRequest', message };
  return {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    response: { uid: request.uid, allowed: !message, status },
  };
}

async function isCalled<T extends KubeObject>(
  { plane }: SandboxCluster,
  { kind: { apiVersion, kind, plural }, refused }: Probe<T>,
): Promise<boolean> {
  const path = `/apis/${apiVersion}/namespaces/default/${plural}?dryRun=All`;
  try {
    await plane.api.post(path, { apiVersion, kind, ...refused });
    return false;
  } catch (error) {
    if (messageOf(error).includes('denied the request')) return true;
    throw error;
  }
}
