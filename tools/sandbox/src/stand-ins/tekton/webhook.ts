import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { PipelineRun } from '@keelson/apis/tekton';
import { eventually } from '@keelson/servers';
import type { SandboxCluster } from '../../cluster.ts';
import { objectionsTo } from './validation.ts';

const NAME = 'validation.webhook.pipeline.tekton.dev';

interface AdmissionReview {
  request: { uid: string; object: PipelineRun; oldObject: PipelineRun | null };
}

/** Serves a real admission webhook, so that refusals reach clients just as Tekton's do. */
export async function startWebhook(cluster: SandboxCluster): Promise<void> {
  const { authority } = cluster.servers;
  const server = createServer(
    await authority.serverCertificate(['127.0.0.1']),
    (request, reply) => {
      review(request).then(
        (answer) => reply.setHeader('content-type', 'application/json').end(JSON.stringify(answer)),
        () => reply.destroy(),
      );
    },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cluster.onStop(() => {
    server.close();
    server.closeAllConnections();
  });

  const configuration = {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: NAME },
    webhooks: [
      {
        name: NAME,
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        failurePolicy: 'Fail',
        clientConfig: {
          url: `https://127.0.0.1:${(server.address() as AddressInfo).port}/`,
          caBundle: Buffer.from(authority.cert).toString('base64'),
        },
        rules: [
          {
            apiGroups: ['tekton.dev'],
            apiVersions: ['v1'],
            resources: ['pipelineruns'],
            operations: ['CREATE', 'UPDATE'],
          },
        ],
      },
    ],
  };
  await cluster.apply(configuration);
  await eventually("the Tekton stand-in's webhook is called", () => refusesBadRun(cluster));
}

async function review(message: IncomingMessage): Promise<object> {
  const { request } = (await json(message)) as AdmissionReview;
  const objections = objectionsTo(request.object, request.oldObject ?? undefined);
  const allowed = objections.length === 0;
  const status = {
    code: 400,
    reason: 'BadRequest',
    message: `validation failed: ${objections.join('\n')}`,
  };
  return {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    response: { uid: request.uid, allowed, ...(!allowed && { status }) },
  };
}

/** The API server takes a moment to notice a new webhook. */
async function refusesBadRun({ plane }: SandboxCluster): Promise<boolean> {
  const run = {
    apiVersion: 'tekton.dev/v1',
    kind: 'PipelineRun',
    metadata: { name: 'x'.repeat(64) },
  };
  try {
    await plane.api.post('/apis/tekton.dev/v1/namespaces/default/pipelineruns?dryRun=All', run);
    return false;
  } catch (error) {
    if (String(error).includes('validation failed')) return true;
    throw error;
  }
}
